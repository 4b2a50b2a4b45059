package plan_test

import "testing"

const (
	ingress       = "networking.k8s.io/v1 Ingress"
	networkPolicy = "networking.k8s.io/v1 NetworkPolicy"
	httpRoute     = "gateway.networking.k8s.io/v1 HTTPRoute"

	opened, notOpened = "exposure a", "update a"
)

func one(typeName, annotations, spec string) []string {
	return []string{annotated(typeName, "a, namespace: ns", annotations, spec)}
}

func TestRoutesThatOpenSomething(t *testing.T) {
	rule := func(host, path string) string {
		return "rules: [{host: " + host + ", http: {paths: [{pathType: Prefix, path: " + path + ", backend: {service: {name: web, port: {number: 80}}}}]}}]"
	}
	admitting := func(labels string) string {
		return "listeners: [{port: 443, allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {" + labels + "}}}}}]"
	}
	matching := func(headers string) string {
		return "parentRefs: [{name: in}], rules: [{backendRefs: [{name: web}], matches: [{headers: [" + headers + "]}]}]"
	}
	const (
		nginx   = "nginx.ingress.kubernetes.io/"
		backend = "rules: [{backendRefs: [{name: web}]}]"
		gateway = "gateway.networking.k8s.io/v1 Gateway"
		route   = "route.openshift.io/v1 Route"
	)
	shop := rule("shop.example.com", "/")
	checkScenes(t, withRisks, map[string]scene{
		"a new Ingress":        {[]string{added(one(ingress, "", shop)[0])}, opened, "it opens shop.example.com through the default class"},
		"another class":        {one(ingress, "", "ingressClassName: <private|public>, "+shop), opened, "it moves from the class private to the class public"},
		"another host too":     {one(ingress, "", "ingressClassName: <private|public>, "+rule("<a|b>", "/")), opened, "opens b through the class public, and leaves the class private"},
		"the class moves":      {one(ingress, "<kubernetes.io/ingress.class: a|>", "<|ingressClassName: a, >"+shop), notOpened, ""},
		"a wider path":         {one(ingress, "", rule("a", "</api|/>")), opened, ""},
		"a narrower path":      {one(ingress, "", rule("a", "</api|/api/v1>")), notOpened, ""},
		"a path that is alike": {one(ingress, "", rule("a", "</api|/apis>")), opened, "a/apis"},
		"within a wildcard":    {one(ingress, "", rule("<'*.example.com'|a.example.com>", "/")), notOpened, ""},
		"below a wildcard":     {one(ingress, "", rule("<'*.example.com'|a.b.example.com>", "/")), opened, "it opens a.b.example.com"},
		"a deeper wildcard":    {one(ingress, "", rule("'*.<|b.>example.com'", "/")), opened, "it opens *.b.example.com"},
		"no allow list":        {one(ingress, "<"+nginx+"whitelist-source-range: 10.0.0.0/8|>", shop), opened, "loses its allow list"},
		"a wider allow list":   {one(ingress, nginx+"whitelist-source-range: 10.0.0.0/<16|8>", shop), opened, "gains 10.0.0.0/8"},
		"a joined allow list":  {one(ingress, nginx+"whitelist-source-range: '10.0.0.0/<9,10.128.0.0/9|8>'", shop), notOpened, ""},
		"a smaller allow list": {one(ingress, nginx+"<white|allow>list-source-range: <10.0.0.0/8|10.0.0.1>", shop), notOpened, ""},
		"no login":             {one(ingress, "<"+nginx+"auth-url: a|>", shop), opened, "authenticate"},
		"through Cloudflare":   {one(ingress, "<|external-dns.alpha.kubernetes.io/cloudflare-proxied: 'true'>", shop), opened, "becomes public"},
		"a public ALB":         {one(ingress, "alb.ingress.kubernetes.io/scheme: <internal|internet-facing>", shop), opened + " [outage]", "becomes public"},

		"another Gateway":       {one(httpRoute, "", "parentRefs: [{name: <in|out>}], "+backend), opened, "from Gateway in to Gateway out"},
		"defaults written out":  {one(httpRoute, "", "parentRefs: [{name: in<|, kind: Gateway, namespace: ns>}], "+backend), notOpened, ""},
		"one listener":          {one(httpRoute, "", "parentRefs: [{name: in<|, sectionName: https>}], "+backend), notOpened, ""},
		"every listener":        {one(httpRoute, "", "parentRefs: [{name: in<, sectionName: https|>}], "+backend), opened, ""},
		"a route's wildcard":    {one(httpRoute, "", "parentRefs: [{name: in}], hostnames: [<'*.example.com'|a.b.example.com>], "+backend), notOpened, ""},
		"a redirect":            {[]string{added(one(httpRoute, "", "parentRefs: [{name: in}], rules: [{filters: [{}]}]")[0])}, "create a", ""},
		"a mesh's route":        {[]string{added(one(httpRoute, "", "parentRefs: [{name: in, kind: Service}], "+backend)[0])}, "create a", ""},
		"a new listener":        {one(gateway, "", "gatewayClassName: a, listeners: [{port: 443}<|, {port: 22}>]"), opened, "port 22"},
		"routes from anywhere":  {one(gateway, "", "listeners: [{port: 443<|, allowedRoutes: {namespaces: {from: All}}>}]"), opened, ""},
		"an empty selector":     {one(gateway, "", "listeners: [{port: 443<|, allowedRoutes: {namespaces: {from: Selector, selector: {}}}>}]"), opened, ""},
		"fewer namespaces":      {one(gateway, "", admitting("a: x<|, b: z>")), notOpened, ""},
		"more namespaces":       {one(gateway, "", admitting("a: x<, b: z|>")), opened, ""},
		"one more header":       {one(httpRoute, "", matching("{name: a, value: x}<|, {name: b, value: z}>")), notOpened, ""},
		"the headers' order":    {one(httpRoute, "", matching("{name: <a|b>, value: x}, {name: <b|a>, value: x}")), notOpened, ""},
		"one header less":       {one(httpRoute, "", matching("{name: a, value: x}<, {name: b, value: z}|>")), opened, ""},
		"Traefik's rule":        {one("traefik.io/v1alpha1 IngressRoute", "", "routes: [{match: <a|b>}]"), opened, "it opens b through Traefik"},
		"Traefik's older group": {one("traefik.containo.us/v1alpha1 IngressRoute", "", "routes: [{match: <a|b>}]"), opened, "it opens b"},
		"a Route's host":        {one(route, "", "host: <a|b>"), opened, "it opens b"},
		"a Route gains TLS":     {one(route, "", "host: a<|, tls: {termination: edge}>"), notOpened, ""},
		"a Route loses TLS":     {one(route, "", "host: a<, tls: {termination: edge}|>"), opened, ""},
		"Azure's ranges":        {one(service, "<service.beta.kubernetes.io/azure-allowed-ip-ranges: 192.0.2.0/24|>", "type: LoadBalancer"), opened, "open to any address"},
	})
}

func TestPoliciesThatOpenSomething(t *testing.T) {
	policy := func(spec string) []string { return one(networkPolicy, "", "podSelector: {}, "+spec) }
	from := func(peers string) []string { return policy("ingress: [{from: [" + peers + "]}]") }
	deny := object(networkPolicy, "deny, namespace: ns", "spec: {podSelector: {}}")
	const web, db = "{podSelector: {matchLabels: {app: web}}}", "{podSelector: {matchLabels: {app: db}}}"
	expression := func(operator, values string) string {
		return "{podSelector: {matchExpressions: [{key: app, operator: " + operator + ", values: [" + values + "]}]}}"
	}
	firstEgress := policy("policyTypes: [Ingress<|, Egress>], <|egress: [{}]>")
	noEgress := object(networkPolicy, "deny, namespace: ns", "spec: {podSelector: {}, policyTypes: [Egress]}")
	moreSelected := one(networkPolicy, "", "podSelector: {<matchLabels: {app: web}|>}, ingress: [{from: ["+db+"]}]")
	checkScenes(t, withRisks, map[string]scene{
		"everything":            {policy("<|ingress: [{}]>"), opened, "it now allows traffic from anywhere"},
		"nothing":               {policy("<ingress: [{}]|>"), notOpened, ""},
		"another peer":          {from(web + "<|, " + db + ">"), opened, "from pods with app=db"},
		"reordered":             {from("<" + web + ", " + db + "|" + db + ", " + web + ">"), notOpened, ""},
		"fewer pods":            {from("{podSelector: {matchLabels: {app: web<|, tier: a>}}}"), notOpened, ""},
		"one of the others":     {from(expression("<NotIn|In>", "<db|web>")), notOpened, ""},
		"the excluded one":      {from(expression("<NotIn|In>", "db")), opened, "from pods with app=db"},
		"those with no label":   {from(expression("<NotIn|DoesNotExist>", "<db|>")), notOpened, ""},
		"every namespace":       {from("{podSelector: {}<|, namespaceSelector: {}>}"), opened, "any pod in any namespace"},
		"a smaller block":       {from("{ipBlock: {cidr: 10.0.0.0/<8|16>}}"), notOpened, ""},
		"two blocks joined":     {from("{ipBlock: {cidr: 10.0.0.0/<9}}, {ipBlock: {cidr: 10.128.0.0/9|8>}}"), notOpened, ""},
		"a gap between them":    {from("{ipBlock: {cidr: 10.0.0.0/<9}}, {ipBlock: {cidr: 10.128.0.0/10|8>}}"), opened, "10.0.0.0/8"},
		"no exception":          {from("{ipBlock: {cidr: 10.0.0.0/8<, except: [10.1.0.0/16]|>}}"), opened, ""},
		"another port":          {policy("ingress: [{ports: [{port: <80|22>}]}]"), opened, "on port 22"},
		"within a range":        {policy("ingress: [{ports: [{port: <1, endPort: 99|80>}]}]"), notOpened, ""},
		"egress is let go":      {policy("policyTypes: [Ingress<, Egress|>]"), opened, "no longer limits its pods' egress"},
		"egress is limited":     {policy("policyTypes: [Ingress<|, Egress>], <|egress: [{to: [" + db + "]}]>"), notOpened, ""},
		"a first way out":       {append(firstEgress, noEgress), opened, "it now allows traffic to anywhere"},
		"a first way in":        {append(policy("policyTypes: [Egress<|, Ingress>], <|ingress: [{}]>"), deny), opened, "traffic from anywhere"},
		"it selects fewer":      {one(networkPolicy, "", "podSelector: {<|matchLabels: {app: web}>}"), opened, "no longer selects"},
		"the hole grows":        {append(moreSelected, deny), opened, "newly selects, it now allows traffic from pods with app=db"},
		"the hole moves":        {append(one(networkPolicy, "", "podSelector: {matchLabels: {app: <web|shop>}}, ingress: [{}]"), deny), opened, "for the pods that it newly selects"},
		"a wider limit":         {moreSelected, notOpened, ""},
		"a first policy":        {[]string{added(from(web)[0])}, "create a", ""},
		"a hole in a wall":      {[]string{deny, added(from(web)[0])}, opened, "from pods with app=web"},
		"it allows all ingress": {[]string{added(policy("ingress: [{}]")[0])}, opened, ""},
		"the last policy":       {[]string{removed(deny)}, "delete deny", "open to all traffic"},
	})
}
