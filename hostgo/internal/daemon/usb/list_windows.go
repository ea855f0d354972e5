package usb

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

var (
	// portsClass is GUID_DEVCLASS_PORTS.
	portsClass = windows.GUID{Data1: 0x4d36e978, Data2: 0xe325, Data3: 0x11ce, Data4: [8]byte{0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}}
	// parentProperty is DEVPKEY_Device_Parent.
	parentProperty = windows.DEVPROPKEY{
		FmtID: windows.DEVPROPGUID{Data1: 0x4340a6c5, Data2: 0x93fa, Data3: 0x4706, Data4: [8]byte{0x97, 0x2c, 0x7b, 0x64, 0x80, 0x08, 0xa5, 0xa7}},
		PID:   8,
	}
)

// List returns the Espressif boards on USB. It asks Windows itself, because the library drops a serial number with
// colons, which is what these chips have.
func List() (ports []Port, err error) {
	devices, err := windows.SetupDiGetClassDevsEx(&portsClass, "", 0, windows.DIGCF_PRESENT, 0, "")
	if err != nil {
		return nil, err
	}
	defer devices.Close()
	for i := 0; ; i++ {
		device, err := devices.EnumDeviceInfo(i)
		if errors.Is(err, windows.ERROR_NO_MORE_ITEMS) {
			return ports, nil
		} else if err != nil {
			return ports, err
		}
		// A device that is unplugged meanwhile has none of these.
		id, _ := devices.DeviceInstanceID(device)
		property, _ := windows.SetupDiGetDeviceProperty(devices, device, &parentProperty)
		parent, _ := property.(string)
		if serial, isBoard := serialInInstance(id, parent); isBoard {
			if name := portName(devices, device); name != "" {
				ports = append(ports, Port{Name: name, Serial: serial})
			}
		}
	}
}

func portName(devices windows.DevInfo, device *windows.DevInfoData) string {
	key, err := devices.OpenDevRegKey(device, windows.DICS_FLAG_GLOBAL, 0, windows.DIREG_DEV, windows.KEY_READ)
	if err != nil {
		return ""
	}
	defer registry.Key(key).Close()
	name, _, _ := registry.Key(key).GetStringValue("PortName")
	return name
}
