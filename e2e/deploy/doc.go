// Package deploy tests what is shipped: the Compose file, the Kubernetes manifests, the dashboard, the
// alerts and the release archive. None of its tests needs a container engine.
package deploy
