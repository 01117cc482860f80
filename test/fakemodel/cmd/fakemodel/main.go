// Command fakemodel serves the tests' strict OpenAI-compatible endpoint.
package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"assay.dev/assay/test/fakemodel"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:0", "the `address` to serve on")
	script := flag.String("script", "", "a JSON `file` of rules, and of the key, models and window to demand")
	delay := flag.Duration("delay", 0, "how long each completion takes")
	log := flag.String("log", "", "a `file` to append each request to, as a line of JSON")
	flag.Parse()
	if err := serve(*listen, *script, *log, *delay); err != nil {
		fmt.Fprintln(os.Stderr, "fakemodel:", err)
		os.Exit(1)
	}
}

func serve(address, script, log string, delay time.Duration) error {
	config, err := readScript(script)
	if err != nil {
		return err
	}
	config.Delay = delay
	if log != "" {
		if config.Log, err = os.OpenFile(log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err != nil {
			return err
		}
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/v1\n", listener.Addr())
	server := &http.Server{Handler: fakemodel.New(config), ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}

func readScript(path string) (fakemodel.Config, error) {
	if path == "" {
		return fakemodel.Config{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return fakemodel.Config{}, err
	}
	defer file.Close()
	return fakemodel.ReadScript(file)
}
