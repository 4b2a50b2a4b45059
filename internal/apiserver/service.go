package apiserver

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/service/ipallocator"
	"k8s.io/kubernetes/pkg/registry/core/service/portallocator"
	servicestorage "k8s.io/kubernetes/pkg/registry/core/service/storage"

	"github.com/kascade/kascade/internal/manifest"
)

// The server's storage layer gives a Service its addresses and node ports before the Service is validated. Git does not show
// a cluster's ranges, so the allocators in this file grant any address or port that a Service asks for. If the Service asks
// for none, they make one up, which is called a stand-in.
const (
	standInIPv4, standInIPv6 = "240.0.0.1", "100::1"
	// Stand-in node ports count up from firstCreatedPort in a new Service, and from firstUpdatedPort in an update.
	firstCreatedPort, firstUpdatedPort = 55000, 60000
	// mostStandInPorts is more than any Service needs.
	mostStandInPorts = 1000
)

type anyAddress struct {
	ipallocator.Interface
	standIn string
}

func (anyAddress) Allocate(net.IP) error           { return nil }
func (anyAddress) Release(net.IP) error            { return nil }
func (a anyAddress) AllocateNext() (net.IP, error) { return net.ParseIP(a.standIn), nil }

type anyPort struct {
	portallocator.Interface
	last int
}

func (*anyPort) Allocate(int) error { return nil }
func (*anyPort) Release(int) error  { return nil }

func (a *anyPort) AllocateNext() (int, error) {
	a.last++
	return a.last, nil
}

// services holds the server's stores for Services. Each store is that of a dual-stack cluster, and its key is the cluster's
// primary IP family.
var services struct {
	sync.Mutex
	stores map[core.IPFamily]*servicestorage.REST
	ports  anyPort
}

func serviceStore(family core.IPFamily) *servicestorage.REST {
	if services.stores == nil {
		services.stores = map[core.IPFamily]*servicestorage.REST{}
	}
	if services.stores[family] == nil {
		options := generic.RESTOptions{StorageConfig: &storagebackend.ConfigForResource{}, ResourcePrefix: "services", Decorator: noStorage}
		addresses := map[core.IPFamily]ipallocator.Interface{
			core.IPv4Protocol: anyAddress{standIn: standInIPv4}, core.IPv6Protocol: anyAddress{standIn: standInIPv6},
		}
		// This fails only for options that are incomplete.
		services.stores[family], _, _, _ = servicestorage.NewREST(options, family, addresses, &services.ports, nil, nil, nil)
	}
	return services.stores[family]
}

func noStorage(*storagebackend.ConfigForResource, string, func(runtime.Object) (string, error), func() runtime.Object, func() runtime.Object,
	storage.AttrFunc, storage.IndexerFuncs, *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	return nil, nil, nil
}

// familyOf guesses the cluster's primary IP family from a Service: it is the family that the Service asks for first, or else
// IPv4.
func familyOf(service *manifest.Node) core.IPFamily {
	if spec := service.Get("spec"); spec.Get("ipFamilies").Item(0).Text() == string(core.IPv6Protocol) || strings.Contains(spec.Get("clusterIP").Text(), ":") {
		return core.IPv6Protocol
	}
	return core.IPv4Protocol
}

// allocate fills in a Service's addresses and node ports. old is nil for a new Service.
func allocate(ctx context.Context, service, old *core.Service, family core.IPFamily) field.ErrorList {
	services.Lock()
	defer services.Unlock()
	var err error
	if store := serviceStore(family); old == nil {
		services.ports.last = firstCreatedPort
		_, err = store.BeginCreate(ctx, service, &metav1.CreateOptions{})
	} else {
		services.ports.last = firstUpdatedPort
		_, err = store.BeginUpdate(ctx, service, old, &metav1.UpdateOptions{})
	}
	return fieldErrorsOf(err)
}

// dropStandIns removes the stand-in addresses and node ports from a Service, since a real cluster would choose others.
func dropStandIns(service *corev1.Service, written *manifest.Node) {
	spec := &service.Spec
	isStandIn := func(ip string) bool { return ip == standInIPv4 || ip == standInIPv6 }
	if isStandIn(spec.ClusterIP) {
		spec.ClusterIP = ""
	}
	if spec.ClusterIPs = slices.DeleteFunc(slices.Clone(spec.ClusterIPs), isStandIn); len(spec.ClusterIPs) == 1 {
		spec.ClusterIPs = nil // it only repeats clusterIP
	}
	if isStandInPort(spec.HealthCheckNodePort, written) {
		spec.HealthCheckNodePort = 0
	}
	for i := range spec.Ports {
		if isStandInPort(spec.Ports[i].NodePort, written) {
			spec.Ports[i].NodePort = 0
		}
	}
}

// isStandInPort reports whether anyPort made a node port up. A port that the manifest asks for is real, even if it is in the same range.
func isStandInPort(port int32, written *manifest.Node) bool {
	isAfter := func(first int32) bool { return port > first && port <= first+mostStandInPorts }
	return (isAfter(firstCreatedPort) || isAfter(firstUpdatedPort)) && !written.Get("spec").Any(func(block *manifest.Node) bool {
		asked, _ := cmp.Or(block.Get("nodePort"), block.Get("healthCheckNodePort")).Int()
		return asked == int64(port)
	})
}
