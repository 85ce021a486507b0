package stack

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"example.com/flashsale/internal/servers/proc"
)

// Role is what a flashsale process does.
type Role string

// The five roles of a shop, and the two ways to run them all in one process.
const (
	Gateway  Role = "gateway"
	Activity Role = "activity"
	Seckill  Role = "seckill"
	Worker   Role = "worker"
	Order    Role = "order"

	All  Role = "all"
	Demo Role = "demo"
)

// Roles lists the five roles.
func Roles() []Role { return []Role{Gateway, Activity, Seckill, Worker, Order} }

// plays reports whether a process of role r does the work of other.
func (r Role) plays(other Role) bool { return r == other || r == All || r == Demo }

func (r Role) command() []string {
	if r == Demo {
		return []string{"demo"}
	}
	return []string{"serve", string(r)}
}

// Node is one flashsale process. It keeps its ports when it is started again.
type Node struct {
	*proc.Process
	Role Role
	// Each port is in use only if the role has such a listener.
	ShopPort, AdminPort, OpsPort, RPCPort proc.Port
}

// ShopURL is the base of a gateway's shopper API and storefront.
func (n *Node) ShopURL() string { return "http://" + n.ShopPort.Addr() }

// AdminURL is the base of a gateway's admin API and console.
func (n *Node) AdminURL() string { return "http://" + n.AdminPort.Addr() }

// Ops returns the body of a path on the operations port, such as /metrics, if it answers 200.
func (n *Node) Ops(ctx context.Context, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+n.OpsPort.Addr()+path, http.NoBody)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answers %s: %s", path, response.Status, body)
	}
	return string(body), err
}

// Configure changes settings from the node's next start on.
func (n *Node) Configure(settings Settings) {
	for name, value := range settings {
		n.Env = append(n.Env, name+"="+value) // the last assignment of a name counts
	}
}

func (n *Node) ready(ctx context.Context) error {
	_, err := n.Ops(ctx, "/readyz")
	return err
}

func (n *Node) listeners() Settings {
	return Settings{
		Listen:      n.ShopPort.Addr(),
		AdminListen: n.AdminPort.Addr(),
		OpsListen:   n.OpsPort.Addr(),
		RPCListen:   n.RPCPort.Addr(),
	}
}
