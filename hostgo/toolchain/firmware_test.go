package toolchain

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

func TestBuildSaysWhatIsMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := BuildFirmware(testenv.Path(), "toaster")
	require.ErrorContains(t, err, `there is no board "toaster"; choose one of `)
	require.ErrorContains(t, err, LinuxBoard)
	_, err = BuildFirmware(testenv.Path(), LinuxBoard)
	require.ErrorContains(t, err, "install ESP-IDF v5.5.5")
}

func TestAChangedDefaultSetsTheOldConfigurationAside(t *testing.T) {
	project, dir := t.TempDir(), t.TempDir()
	defaults, config := filepath.Join(project, "sdkconfig.defaults.esp32s3"), filepath.Join(dir, "sdkconfig")
	require.NoError(t, os.WriteFile(defaults, nil, 0o600))
	require.NoError(t, dropStaleConfig(project, dir))

	require.NoError(t, os.WriteFile(config, nil, 0o600))
	require.NoError(t, dropStaleConfig(project, dir))
	require.FileExists(t, config)

	require.NoError(t, os.Chtimes(defaults, time.Time{}, time.Now().Add(time.Hour)))
	require.NoError(t, dropStaleConfig(project, dir))
	require.NoFileExists(t, config)
	require.FileExists(t, config+".before")
}
