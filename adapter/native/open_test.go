package native_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/adapter/native"
	"rendercap/internal/testkit"
)

func TestOpenDescribesTheLibrary(t *testing.T) {
	path := hooks{describe: "info->capabilities |= RC_CAP_VALIDATION | RC_CAP_MSAA"}.build(t)
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	want := adapter.Info{
		Name: "hooked", Version: "1.2", Interface: 2, Buffers: adapter.Buffers(adapter.Color, adapter.ID),
		Capabilities: []adapter.Capability{adapter.CapValidation, adapter.CapMSAA, adapter.CapPlayerInput},
		Modules:      map[string]string{"adapter": fmt.Sprintf("%x", sha256.Sum256(data))},
	}
	t.Chdir(filepath.Dir(path)) // dlopen alone would search for a bare name
	if got := open(t, filepath.Base(path)).Describe(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v; want %+v", got, want)
	}
}

func TestVersion1HasNoInput(t *testing.T) {
	engine := open(t, compile(t, "cc", "-Itestdata/v1", "testdata/probe.c"))
	if _, polls := engine.(adapter.InputSource); polls || engine.Describe().Interface != 1 {
		t.Errorf("an InputSource: %v; described as %+v", polls, engine.Describe())
	}
	wantRefusal(t, engine.Describe().Require(0, adapter.CapPlayerInput), "lacks the capability player_input", "offers [taa]")
}

func TestOpenRefusesLibrariesThatDoNotFit(t *testing.T) {
	for want, h := range map[string]hooks{
		"interface version 3; this program supports 1 to 2": {entry: "table.interface_version = 3", describe: "abort()"},
		"interface version 0":                               {entry: "table.interface_version = 0"},
		"returned NULL":                                     {entry: "if (host_version == 2) return NULL"},
		"size 48; interface version 2 needs 56":             {entry: "table.size = 48"},
		"its render is NULL":                                {entry: "table.render = NULL"},
		"its poll_input is NULL":                            {entry: "table.poll_input = NULL"},
		"player_input at interface version 1":               {entry: "table.interface_version = 1"},
		"undefined symbol: absent":                          {render: "void absent(void); absent()"},
		`the name "" and the version "1.2"`:                 {describe: "info->name[0] = 0"},
		"the name fills its 64 bytes":                       {describe: "memset(info->name, 'x', 64)"},
		`the version is "\xff.2"`:                           {describe: "info->version[0] = -1"},
		"the capabilities 0x20; want bits of 0x1f":          {describe: "info->capabilities = 32"},
		"the buffers 0x40000000; want bits of 0x":           {describe: "info->buffers = 1 << 30"},
	} {
		t.Run(want, func(t *testing.T) {
			path := h.build(t)
			_, err := native.Open(path)
			wantRefusal(t, err, path, want)
		})
	}
	_, err := native.Open(hooks{}.build(t, "-Drendercap_adapter_entry=other"))
	wantRefusal(t, err, "lacks the symbol rendercap_adapter_entry", "version 1 to 2")
}

func TestOpenRefusesWhatIsNoLibrary(t *testing.T) {
	library, err := os.ReadFile(hooks{}.build(t))
	testkit.Must(t, err)
	// Without section headers, only the segments show that a file is cut short.
	bare := append([]byte(nil), library[:5000]...)
	binary.LittleEndian.PutUint64(bare[0x28:], 0)
	binary.LittleEndian.PutUint32(bare[0x3c:], 0)
	for want, data := range map[string][]byte{
		"not an ELF file": []byte("int main;"), "want a shared library": nil, "cut short": library[:len(library)/2], "it has 5000 bytes": bare,
	} {
		path := filepath.Join(t.TempDir(), "bad.so")
		testkit.Must(t, os.WriteFile(path, data, 0o600))
		_, err := native.Open(path)
		wantRefusal(t, err, path, want)
	}
	_, err = native.Open("testdata")
	wantRefusal(t, err, "not a file")
	_, err = native.Open("absent.so")
	wantRefusal(t, err, "absent.so", "no such file")
}

func TestOpenRefusesAFileReplacedSinceItWasLoaded(t *testing.T) {
	path := hooks{}.build(t)
	open(t, path)
	open(t, path)
	testkit.Must(t, os.Rename(hooks{describe: "info->buffers = 0"}.build(t), path))
	_, err := native.Open(path)
	wantRefusal(t, err, "changed since")
}

// The header stands alone in strict C and C++, exports the entry point from a
// library that hides the rest, and has the numbers that Go has.
func TestHeaderAgreesWithGo(t *testing.T) {
	source := "#include \"rendercap_adapter.h\"\n"
	same := func(name string, value int64) {
		source += fmt.Sprintf("typedef char check%d[(%s) == %d ? 1 : -1];\n", len(source), name, value)
	}
	same("RC_INTERFACE_VERSION", adapter.Version)
	same("RC_BUFFER_COUNT", 6) // it sizes an array within rc_frame
	same("sizeof(rc_particle)", int64(reflect.TypeFor[adapter.Particle]().Size()))
	same("sizeof(((rc_action *)0)->name)", adapter.MaxActionNameBytes+1)
	for b := range adapter.BufferCount {
		same("RC_BUFFER_"+strings.ToUpper(b.String()), int64(b))
	}
	keys := append(strings.Fields("blend depth_write depth_read cull_back cull_front alpha_test lines points"), (^adapter.KeyMaterialFeatures).State().Features...)
	for bit, name := range keys {
		same("RC_KEY_"+strings.ToUpper(name), 1<<bit)
	}
	for p := range adapter.PhaseUI + 1 {
		same("RC_PHASE_"+strings.ToUpper(strings.Replace(p.String(), "aT", "a_T", 1)), int64(p))
	}
	source += "const rc_adapter *rendercap_adapter_entry(uint32_t version) { (void)version; return NULL; }\n"
	path := filepath.Join(t.TempDir(), "header.c")
	testkit.Must(t, os.WriteFile(path, []byte(source), 0o600))
	for compiler, standard := range map[string]string{"cc": "-std=c99", "c++": "-std=c++11"} {
		_, err := native.Open(compile(t, compiler, standard, "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-fvisibility=hidden", "-I.", path))
		wantRefusal(t, err, "returned NULL")
	}
}
