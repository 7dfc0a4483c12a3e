// Package shader compiles users' GLSL with glslc. docs/shaders.md describes what it may say.
package shader

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"rendercap/internal/platform"
	"rendercap/scene"
	"rendercap/shaders"
)

// ErrNoCompiler says that glslc cannot be run.
var ErrNoCompiler = errors.New("a shader needs glslc, which is not on PATH; install it (" + platform.Install("glslc", "it comes with the Vulkan SDK") + ")")

// Load reads and compiles the shader in the file name. Read gets that name, and the path of each
// include with name's folder before it. A shader that does not compile is no error: it has a Fault.
func Load(stage scene.Stage, name string, read func(rel string) ([]byte, error)) (*scene.Shader, error) {
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	return Compile(stage, name, string(data), read)
}

// Compile is [Load] for the text of the file.
func Compile(stage scene.Stage, name, text string, read func(rel string) ([]byte, error)) (*scene.Shader, error) {
	host, ok := hosts[stage]
	if !ok {
		return nil, fmt.Errorf("%q is not a stage", stage)
	}
	name, e := strings.ReplaceAll(cmp.Or(name, "source"), `\`, "/"), expander{read: read}
	if err := e.expand(name, text); err != nil {
		return nil, err
	}
	s := &scene.Shader{Stage: stage, Name: path.Base(name), Source: strings.TrimRight(e.out.String(), "\n")}
	if !defines(s.Source, host.entry) {
		s.Fault = fmt.Errorf("%s: it must define %s", s.Name, host.signature)
		return s, nil
	}
	if word := reserved.FindString(s.Source); word != "" {
		s.Fault = fmt.Errorf("%s: a shader may not use %q; it reads its inputs through the rc_ functions", s.Name, word)
		return s, nil
	}
	var errs [2]error
	var both sync.WaitGroup
	if stage == scene.StageMaterial && defines(s.Source, "vertex") {
		both.Go(func() { s.Vertex, errs[1] = compile("mesh.vert", s) })
	}
	s.Fragment, errs[0] = compile(host.file, s)
	both.Wait()
	if s.Fault = cmp.Or(errs[:]...); errors.Is(s.Fault, ErrNoCompiler) {
		return nil, ErrNoCompiler
	}
	return s, nil
}

// hosts has the engine's shader that calls each stage's function.
var hosts = map[scene.Stage]struct{ file, entry, signature string }{
	scene.StageMaterial: {"mesh.frag", "surface", "void surface(inout rc_Surface s)"},
	scene.StagePost:     {"user/post.frag", "post", "vec4 post(ivec2 pixel)"},
	scene.StageResolve:  {"user/resolve.frag", "resolve", "vec4 resolve(ivec2 pixel)"},
}

// reserved matches what would declare an input, an output or a feature that the engine knows nothing of.
var reserved = regexp.MustCompile(`\b(layout|uniform|buffer|gl_FragDepth|gl_SampleID|gl_SamplePosition|gl_PrimitiveID|gl_ClipDistance|gl_Layer|double)\b|#\s*extension|##`)

func defines(source, function string) bool {
	return regexp.MustCompile(`\b(void|vec4)\s+` + function + `\s*\(`).MatchString(source)
}

// hostText returns one of the engine's shaders, with its includes and its hooks for a user's code.
func hostText(file string) (string, error) {
	text, err := shaders.Source(file)
	if err != nil {
		return "", err
	}
	e := expander{read: shaders.Source}
	err = e.expand(file, string(text))
	return "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require\n#define USER_CODE\n" + e.out.String(), err
}

// apart begins each name of the user's that the host has too.
const apart = "rcUser_"

var (
	// global matches a line of the host that declares names, and declared each of those.
	global   = regexp.MustCompile(`(?m)^(?:[^\s#]|#define| +\w+ \w+(?:\[\])?;).*`)
	declared = regexp.MustCompile(`(?:#define|struct|uniform|buffer|\}) (\w+)|\w (\w+)(?:\(|;|\[| =)|, (\w+) =`)
	token    = regexp.MustCompile(`#line.*|\bstruct\b|[{}]|\.\s*\w+|\w+`)
	public   = regexp.MustCompile(`^(rc_.*|gl_.*|surface|vertex|post|resolve|u?sampler.*|[a-z]?(vec|mat)\d.*|dFd[xy].*|fwidth.*|discard)$`)
)

// keepApart renames what a user's source shares with the host, whose names are no part of the interface.
func keepApart(source, host string) string {
	taken := map[string]bool{}
	for _, line := range global.FindAllString(host, -1) {
		line, _, _ = strings.Cut(line, "{ return")
		for _, m := range declared.FindAllStringSubmatch(line, -1) {
			name := m[1] + m[2] + m[3]
			taken[name] = !public.MatchString(name) && !builtIn[name]
		}
	}
	inStruct := false
	return token.ReplaceAllStringFunc(source, func(t string) string {
		inStruct = t == "struct" || inStruct && t != "}"
		if member := inStruct && t[0] >= 'a'; taken[t] && !member {
			return apart + t
		}
		return t
	})
}

// builtIn has the names of GLSL that a host's global line has in the place of a declared one.
var builtIn = map[string]bool{"min": true, "max": true, "dot": true, "mix": true, "clamp": true, "texture": true, "texelFetch": true}

// compile returns the SPIR-V of a host with a user's shader, from the cache if that has it.
func compile(file string, s *scene.Shader) ([]byte, error) {
	host, err := hostText(file)
	if err != nil {
		return nil, err
	}
	text := host + lineMark(1, s.Name) + keepApart(s.Source, host) + "\n"
	folder, noCache := os.UserCacheDir()
	cached := filepath.Join(folder, "rendercap", "shaders", fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
	if data, err := os.ReadFile(cached); cmp.Or(noCache, err) == nil && len(data) > sha256.Size {
		if code := data[sha256.Size:]; sha256.Sum256(code) == [sha256.Size]byte(data) { // so a torn file is made anew
			return code, nil
		}
	}
	code, err := glslc(path.Ext(file)[1:], text, s.Name)
	if sum := sha256.Sum256(code); cmp.Or(noCache, err) == nil && os.MkdirAll(filepath.Dir(cached), 0o700) == nil {
		_ = os.WriteFile(cached, append(sum[:], code...), 0o600) // it only saves time
	}
	return code, err
}

// compileTime bounds glslc, which macros can keep busy for ever.
const compileTime = 2 * time.Minute

var complaint = regexp.MustCompile(`(?m)^(.*?): error: +(.*?)\s*$`)

func glslc(stage, text, name string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), compileTime)
	defer cancel()
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, "glslc", "-O", "--target-env=vulkan1.1", "-fshader-stage="+stage, "-o", "-", "-")
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &said
	code, err := cmd.Output()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		return nil, ErrNoCompiler
	}
	if err == nil {
		return code, nil
	}
	m := complaint.FindStringSubmatch(strings.ReplaceAll(said.String(), apart, ""))
	if m == nil {
		return nil, fmt.Errorf("%s: glslc failed: %w", name, cmp.Or(ctx.Err(), err))
	}
	return nil, fmt.Errorf("%s: %s", strings.Replace(m[1], "<stdin>", name, 1), m[2])
}
