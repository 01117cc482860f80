package harness

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Fault is something that goes wrong with the cluster itself.
type Fault string

// The faults of hack/cluster-node.sh.
const (
	// APIServerKilled lasts until it has started again.
	APIServerKilled Fault = "api-server"
	// DiskFull leaves no room in any pod's volumes for a few seconds.
	DiskFull Fault = "disk"
)

// Disturb returns when the fault is over. It does nothing to a cluster that is not of hack/cluster.sh.
func Disturb(ctx context.Context, fault Fault) (happened bool, err error) {
	dir := os.Getenv("CLUSTER_DIR")
	pipe, err := os.OpenFile(filepath.Join(dir, "faults"), os.O_WRONLY, 0)
	if dir == "" || errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer pipe.Close()
	marker := filepath.Join(dir, "fault")
	if err := os.WriteFile(marker, nil, 0o600); err != nil {
		return false, err
	}
	if _, err := fmt.Fprintln(pipe, fault); err != nil {
		return false, err
	}
	return true, wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, Patience, false, func(context.Context) (bool, error) {
		_, err := os.Stat(marker)
		return errors.Is(err, fs.ErrNotExist), nil
	})
}
