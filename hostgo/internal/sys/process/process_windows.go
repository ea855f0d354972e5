package process

import "golang.org/x/sys/windows"

func startTime(pid int) (start uint64, running bool) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return 0, false
	}
	defer windows.CloseHandle(handle)
	if state, err := windows.WaitForSingleObject(handle, 0); err != nil || state == windows.WAIT_OBJECT_0 {
		return 0, false
	}
	var created, exited, kernel, user windows.Filetime
	err = windows.GetProcessTimes(handle, &created, &exited, &kernel, &user)
	return uint64(created.Nanoseconds()), err == nil
}

// parentOf knows none, because Windows may have given a parent's id to another process.
func parentOf(int) int { return 0 }

// all serves only to find children, which needs parentOf.
func all() []int { return nil }

// environment serves only to find the window around tmux, which Windows lacks.
func environment(int) []byte { return nil }

// arguments serves only to look at children, and all finds none.
func arguments(int) []byte { return nil }
