package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/flashsale/pkg/settings"
)

// healthCommand is for an image that has no curl.
func healthCommand() *cobra.Command {
	command := &cobra.Command{Use: "health", Short: "Ask a node whether it is ready; exit 1 if it is not", Args: cobra.NoArgs}
	address := command.Flags().String("ops-listen", roles()[0].opsListen, "the node's FLASHSALE_OPS_LISTEN `address`")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := settings.FromEnvironment(command.Flags(), os.Getenv); err != nil {
			return err
		}
		request, err := http.NewRequestWithContext(command.Context(), http.MethodGet, "http://"+*address+"/readyz", http.NoBody)
		if err != nil {
			return fmt.Errorf("FLASHSALE_OPS_LISTEN: %w", err)
		}
		// The default transport would go through a container's HTTP_PROXY.
		client := http.Client{Transport: new(http.Transport), Timeout: 4 * time.Second}
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(io.LimitReader(response.Body, 4<<10))
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("not ready: %s", bytes.TrimSpace(answer))
		}
		_, err = command.OutOrStdout().Write(answer)
		return err
	}
	return command
}
