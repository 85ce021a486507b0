package servers

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/rs/xid"
)

// VHosts makes and drops virtual hosts on a node that StartRabbitMQ started, in any process.
// It uses the management API, since rabbitmqctl boots an Erlang VM for every call.
type VHosts struct{ Addr, ManagementAddr string }

// Create makes an empty virtual host and returns its name.
func (v VHosts) Create(ctx context.Context) (string, error) {
	name := "flashsale_" + xid.New().String()
	return name, v.call(ctx, http.MethodPut, name)
}

// Drop deletes a virtual host with its queues.
func (v VHosts) Drop(ctx context.Context, name string) error {
	return v.call(ctx, http.MethodDelete, name)
}

// URL is the amqp:// URL of a virtual host.
func (v VHosts) URL(name string) string { return fmt.Sprintf("amqp://guest:guest@%s/%s", v.Addr, name) }

func (v VHosts) call(ctx context.Context, method, name string) error {
	url := fmt.Sprintf("http://guest:guest@%s/api/vhosts/%s", v.ManagementAddr, name)
	request, err := http.NewRequestWithContext(ctx, method, url, http.NoBody)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Close = true // an idle connection would look like a leak to the test
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		reason, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s virtual host %s: %s %s", method, name, response.Status, reason)
	}
	return nil
}
