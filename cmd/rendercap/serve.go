package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/serve"
	"rendercap/internal/jsonx"
	"rendercap/internal/outfile"
	"rendercap/internal/platform"
	"rendercap/renderer/wire"
)

const (
	anyPort       = "127.0.0.1:0"
	tokenVariable = "RENDERCAP_TOKEN"
)

func serveCommand() *cobra.Command {
	var options serve.Options
	var listen serve.ListenOptions
	var tokenFile string
	var window serveWindow
	cmd := &cobra.Command{
		Use:   "serve [--listen [ADDR]]",
		Short: "Render the deltas that another process sends",
		Long: `Render the deltas that a peer sends, and answer with acknowledgements, frames
and the player's input. The peer talks over standard input and output, or with
--listen over WebSocket. Flags override its header. It can name files only
under --asset-root.`,
		Example: `  rendercap serve -o out/level < level.json
  rendercap serve --adapter debug --record run.jsonl
  RENDERCAP_TOKEN=secret rendercap serve --listen --window --bindings keys.json
  rendercap serve --listen --token-file token.txt --asset-root assets`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			// A flag whose value is optional takes it only after "=".
			if len(args) == 1 && listen.Addr == anyPort {
				listen.Addr, args = args[0], nil
			}
			if err := checkServeOutputs(options, tokenFile, window.bindings); err != nil {
				return err
			}
			switch {
			case len(args) > 0:
				return fmt.Errorf("serve takes no INPUT; to play a scenario, use: rendercap serve < %s", args[0])
			case cmd.Flags().Changed("listen"):
				if listen.Token, err = readToken(tokenFile); err != nil {
					return err
				}
				return window.around(cmd.Flags(), options, func(o serve.Options) error { return serveSocket(cmd, listen, o) })
			case tokenFile != "" || listen.Origins != nil:
				return errors.New("--token-file and --allow-origin need --listen")
			}
			conn, err := standardConn()
			if err != nil {
				return err
			}
			return window.around(cmd.Flags(), options, func(o serve.Options) error { return serve.Stream(cmd.Context(), conn, o) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&listen.Addr, "listen", "", "serve WebSocket at `ADDR`: PORT on loopback, or HOST:PORT; port 0 is any free one")
	flags.Lookup("listen").NoOptDefVal = anyPort
	flags.StringVar(&tokenFile, "token-file", "", "read the token that peers must give from `FILE` (default: $"+tokenVariable+")")
	flags.StringArrayVar(&listen.Origins, "allow-origin", nil, "let web pages of `ORIGIN` connect, such as http://localhost:*; repeatable")
	flags.StringVarP(&options.Dir, "output", "o", "", "write captured frames to `DIR`, which must be new or empty")
	flags.StringVar(&options.Record, "record", "", "write the run to `FILE`, as a scenario that capture can replay")
	flags.BoolVar(&options.Overwrite, "overwrite", false, "replace the capture that DIR holds, and a FILE that is not a recording")
	flags.BoolVar(&options.AllowShaders, "allow-shaders", false, "let the peer send shaders, which can keep the device busy until the run ends")
	window.bind(flags)
	defaults := job.Defaults()
	defaults.Frames = nil
	options.Settings.Bind(flags, defaults)
	flags.Lookup("frames").Usage = "stop after `N` frames (default: when the peer leaves)"
	flags.Lookup("asset-root").Usage = "let the peer name the files under `DIR` (default: none)"
	flags.Lookup("mission").Usage = "the records' mission `NAME` (default live)"
	return cmd
}

// checkServeOutputs counts as inputs the files given, standard input, and all that a peer may name.
func checkServeOutputs(o serve.Options, inputs ...string) error {
	var sources []string
	if root := o.Settings.AssetRoot; root != nil {
		sources = append(sources, *root)
	}
	return o.CheckOutputs(append(inputs, outfile.StandardInput), sources...)
}

// standardConn takes standard input and output for a peer.
func standardConn() (wire.Conn, error) {
	// The protocol gets a descriptor of its own, and whatever a driver or an
	// adapter prints goes to standard error.
	out, err := platform.TakeStdout()
	if err != nil {
		return nil, adapter.Environmentf("cannot take over standard output: %w", err)
	}
	return wire.NewStream(os.Stdin, out), nil
}

// serveSocket prints the URL to dial, and serves the peers that do.
func serveSocket(cmd *cobra.Command, listen serve.ListenOptions, options serve.Options) error {
	listen.Log = slog.Default()
	l, err := serve.Listen(listen)
	if err != nil {
		return err
	}
	defer l.Close()
	cmd.Println("listening on", l.URL())
	return serve.Peers(cmd.Context(), l, options)
}

// readToken returns the token in file, or else the environment's. No flag holds
// one, since other users can read a command line.
func readToken(file string) (string, error) {
	token := os.Getenv(tokenVariable)
	if file != "" {
		data, err := os.ReadFile(file)
		if err != nil {
			return "", fmt.Errorf("--token-file: %w", err)
		}
		token = string(jsonx.TrimBOM(data))
	}
	if token = strings.TrimSpace(token); token == "" {
		return "", errors.New("--listen needs a token that is not empty: give --token-file FILE, or set " + tokenVariable)
	}
	return token, nil
}
