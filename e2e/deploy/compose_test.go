package deploy

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"go.yaml.in/yaml/v4"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/servertest"
)

type composeService struct {
	Image                             string
	Command, Ports, Volumes, Profiles []string
	Environment                       stack.Settings
	Healthcheck                       struct{ Test []string }
}

func readCompose(t *testing.T) map[string]composeService {
	t.Helper()
	var file struct{ Services map[string]composeService }
	servertest.Require(t, yaml.Unmarshal(read(t, root, "docker-compose.yml"), &file))
	return file.Services
}

func TestComposeFileIsValid(t *testing.T) {
	t.Parallel()
	run(t, root, "docker-compose", "--file", "docker-compose.yml", "--profile", "monitoring", "config", "--quiet")
}

func TestComposeFileIsSafeToRunAsItIs(t *testing.T) {
	t.Parallel()
	pinned := regexp.MustCompile(`:v?\d+\.\d+\.\d+`)
	for name, service := range readCompose(t) {
		if service.Image != "" && !pinned.MatchString(service.Image) {
			t.Errorf("the image %s is not pinned", service.Image)
		}
		if name != "secrets" && len(service.Healthcheck.Test) == 0 {
			t.Errorf("%s has no health check", name)
		}
		for _, port := range service.Ports {
			if !strings.HasPrefix(port, "127.0.0.1:") || name != "gateway" && len(service.Profiles) == 0 {
				t.Errorf("%s publishes %s", name, port)
			}
		}
		for _, volume := range service.Volumes {
			if source, _, _ := strings.Cut(volume, ":"); strings.HasPrefix(source, ".") {
				read(t, root, source)
			}
		}
	}
}

// volumes is a folder with a folder for each of the Compose file's secret volumes.
type volumes string

// makeSecrets runs the secrets service's script.
func (v volumes) makeSecrets(t *testing.T, service composeService) {
	t.Helper()
	for _, volume := range service.Volumes {
		if target, isSecrets := strings.CutPrefix(strings.Split(volume, ":")[1], "/secrets/"); isSecrets {
			servertest.Require(t, os.MkdirAll(filepath.Join(string(v), target), 0o700))
		}
	}
	run(t, string(v), "sh", absolute(t, root+"/deploy/compose/make-secrets"))
}

// path finds a file as a service sees it, which it does only if it mounts the volume.
func (v volumes) path(t *testing.T, service composeService, inside string) string {
	t.Helper()
	if !slices.ContainsFunc(service.Volumes, func(volume string) bool { return strings.Split(volume, ":")[1] == filepath.Dir(inside) }) {
		t.Fatalf("%+v does not mount %s", service, inside)
	}
	return filepath.Join(string(v), strings.TrimPrefix(inside, "/secrets"))
}

func (v volumes) read(t *testing.T, service composeService, inside string) string {
	t.Helper()
	return strings.TrimSpace(string(read(t, v.path(t, service, inside))))
}

func TestComposeSecretsAreRandomAndMadeOnce(t *testing.T) {
	t.Parallel()
	service := readCompose(t)["secrets"]
	first, second := volumes(t.TempDir()), volumes(t.TempDir())
	made := func(v volumes) []string {
		v.makeSecrets(t, service)
		files, err := filepath.Glob(string(v) + "/*/*")
		servertest.Require(t, err)
		for i, file := range files {
			files[i] = string(read(t, file))
		}
		return files
	}

	secrets := made(first)

	if !slices.Equal(made(first), secrets) {
		t.Error("a second run changed the secrets")
	}
	both := slices.Concat(secrets, made(second))
	slices.Sort(both)
	if len(secrets) == 0 || len(slices.Compact(both)) != 2*len(secrets) {
		t.Error("a secret is used twice, in one shop or in two")
	}
}

func TestRolesSellWithComposesCommandsAndEnvironment(t *testing.T) {
	t.Parallel()
	services, v := readCompose(t), volumes(t.TempDir())
	v.makeSecrets(t, services["secrets"])
	options := []shop.Option{shop.OwnMySQL(), shop.OwnRabbitMQ()}
	for _, name := range []string{stack.JWTSecret, stack.AdminToken, stack.PaymentSecret} {
		options = append(options, shop.Set(name, v.read(t, services["gateway"], services["gateway"].Environment[name+"_FILE"])))
	}
	s := shop.Start(t, shop.Servers, options...)
	addresses := setUpServers(t, s, services, v)

	containers := map[stack.Role]container{}
	for _, role := range stack.Roles() {
		service, env := services[string(role)], stack.Settings{}
		needed := variablesOf(t, s, role)
		for name, value := range service.Environment {
			if variable, isFile := strings.CutSuffix(name, "_FILE"); isFile && slices.Contains(needed, variable) {
				content := addresses.Replace(v.read(t, service, value))
				if strings.Contains(content, "@") && !strings.Contains(content, "127.0.0.1:") {
					t.Fatalf("%s names none of the Compose file's servers", value)
				}
				value = filepath.Join(t.TempDir(), variable)
				servertest.Require(t, os.WriteFile(value, []byte(content), 0o600))
			}
			env[name] = value
		}
		containers[role] = container{service.Command, env}
	}
	startAs(t, s, containers)

	for _, role := range stack.Roles() {
		test := services[string(role)].Healthcheck.Test // CMD, flashsale, and its arguments
		check := exec.CommandContext(t.Context(), s.Node(role).Path, test[2:]...)
		check.Env = s.Node(role).Env
		if output, err := check.CombinedOutput(); err != nil {
			t.Errorf("the health check of %s: %v\n%s", role, err, output)
		}
	}
	sell(t, s)
}

// setUpServers gives the servers the accounts that their images would make, and says where they are.
func setUpServers(t *testing.T, s *shop.Shop, services map[string]composeService, v volumes) *strings.Replacer {
	t.Helper()
	mySQL := services["mysql"].Environment
	db, err := sql.Open("mysql", s.MySQL.Databases().DSN("?multiStatements=true"))
	servertest.Require(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), fmt.Sprintf("CREATE DATABASE %[1]s; CREATE USER %[2]s IDENTIFIED BY '%[3]s'; GRANT ALL ON %[1]s.* TO %[2]s",
		mySQL["MYSQL_DATABASE"], mySQL["MYSQL_USER"], v.read(t, services["mysql"], mySQL["MYSQL_PASSWORD_FILE"])))
	servertest.Require(t, err)

	var user, password string
	config := v.read(t, services["rabbitmq"], services["rabbitmq"].Environment["RABBITMQ_CONFIG_FILE"])
	_, err = fmt.Sscanf(config, "default_user = %s\ndefault_pass = %s", &user, &password)
	servertest.Require(t, err)
	for _, args := range [][]string{{"add_user", user, password}, {"set_permissions", user, ".*", ".*", ".*"}} {
		_, err := s.RabbitMQ.Ctl(t.Context(), args...)
		servertest.Require(t, err)
	}

	server := servertest.RedisServer(t)
	client := redis.NewClient(&redis.Options{Addr: server.Port.Addr()})
	defer client.Close()
	setting, value, _ := strings.Cut(v.read(t, services["redis"], services["redis"].Command[1]), " ")
	servertest.Require(t, client.ConfigSet(t.Context(), setting, value).Err())

	return strings.NewReplacer("mysql:3306", s.MySQL.Port.Addr(), "redis:6379", server.Port.Addr(), "rabbitmq:5672", s.RabbitMQ.VHosts().Addr)
}
