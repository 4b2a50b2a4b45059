package appset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

const (
	// maxRows limits the total number of rows from an ApplicationSet's generators. Rows that are later merged or filtered
	// out count too.
	maxRows = 50_000
	// maxNesting is the number of matrix or merge generators that Argo CD allows around another matrix or merge generator.
	maxNesting = 1
)

// place is what a generator inherits from the matrix or merge generators around it.
type place struct {
	depth int
	// cluster is set only inside the second generator of a matrix. It is the cluster of the first generator's current row,
	// if that row has a cluster.
	cluster *cluster
	// named has a stand-in for each cluster that is mentioned in the rows of a merge's later generators. For example, with
	// mergeKeys: [name], the row {name: east} mentions the cluster east. See [clustersNamedIn].
	named []cluster
}

func kindOf(generator *manifest.Node) string {
	for key, body := range generator.Entries() {
		if key != "selector" && body.Kind() != manifest.Null {
			return key
		}
	}
	return ""
}

func bodyOf(generator *manifest.Node) *manifest.Node { return generator.Get(kindOf(generator)) }

// rows runs a generator, and keeps the rows that its selector matches.
func (e *expansion) rows(generator *manifest.Node, in place) (rows []row, err error) {
	kind, body := kindOf(generator), bodyOf(generator)
	switch {
	case kind == "":
		err = diag.Errorf("a generator is empty; give it a type, such as list or clusters: {}")
	case (kind == "matrix" || kind == "merge") && in.depth > maxNesting:
		err = diag.Errorf("matrix and merge generators lie three deep, and Argo CD allows two; flatten them")
	case kind == "list":
		rows, err = e.list(body)
	case kind == "git":
		rows, err = e.git(body, in)
	case kind == "clusters":
		rows, err = e.clusters(body, generator.Get("selector"), in)
	case kind == "matrix":
		rows, err = e.matrix(body, in)
	case kind == "merge":
		rows, err = e.merge(body, in)
	default:
		err = diag.Errorf("the %s generator asks a service or a cluster; list what it gives in a list generator, or check its folders by themselves", kind)
	}
	if err == nil {
		err = e.count(len(rows))
	}
	if requirements := kinds.RequirementsOf(generator.Get("selector")); len(requirements) > 0 {
		rows = slices.DeleteFunc(rows, func(r row) bool { return !meets(flatten(r.params), requirements) })
	}
	return rows, err
}

func (e *expansion) count(rows int) error {
	if e.rowsMade += rows; e.rowsMade > maxRows {
		return diag.Errorf("the generators pass the limit of %d rows; split the ApplicationSet", maxRows)
	}
	return nil
}

func (e *expansion) list(body *manifest.Node) (rows []row, err error) {
	for _, element := range body.Get("elements").Items() {
		var p params
		if json.Unmarshal(element.JSON(), &p) != nil {
			return nil, diag.Errorf("an element of a list generator is not a map; write it as keys and values")
		}
		if !e.GoTemplate && !holdsOnlyText(element, "values") {
			return nil, diag.Errorf("an element of a list generator has a value that is not a string; quote it, or set goTemplate: true")
		}
		rows = append(rows, row{params: e.inDialect(p)})
	}
	var more []params
	if yaml.Unmarshal([]byte(body.Get("elementsYaml").Text()), &more) != nil {
		return nil, diag.Errorf("the elementsYaml of a list generator is not a list of maps; correct it")
	}
	for _, p := range more {
		rows = append(rows, row{params: p})
	}
	return rows, nil
}

// holdsOnlyText reports whether all of a map's values are strings. nested names one key whose value may be a map of strings
// instead.
func holdsOnlyText(element *manifest.Node, nested string) bool {
	for key, value := range element.Entries() {
		isNested := key == nested && value.Kind() == manifest.Map && holdsOnlyText(value, "")
		if value.Kind() != manifest.String && !isNested {
			return false
		}
	}
	return true
}

// matrix pairs each row of the first generator with each row of the second. The second generator's fields may use the first
// generator's parameters.
func (e *expansion) matrix(body *manifest.Node, in place) (rows []row, err error) {
	children := body.Get("generators")
	if children.Len() != 2 || children.Kind() != manifest.List {
		return nil, diag.Errorf("a matrix generator takes exactly two generators; nest a second matrix for more")
	}
	in.depth++
	firsts, err := e.rows(children.Item(0), in)
	if err != nil {
		return nil, err
	}
	second := children.Item(1)
	if second.Kind() != manifest.Map {
		return e.rows(second, in)
	}
	filled, err := e.render(second.With("selector", nil), firsts, isGeneratorValue)
	if err != nil {
		return nil, err
	}
	for i, first := range firsts {
		seconds, err := e.rows(filled[i].With("selector", second.Get("selector")), place{in.depth, cmp.Or(first.cluster, in.cluster), in.named})
		if err != nil {
			return nil, err
		}
		for _, second := range seconds {
			p, err := e.paired(first.params, second.params)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row{p, cmp.Or(first.cluster, second.cluster)})
		}
	}
	return rows, nil
}

// isGeneratorValue reports whether a path leads to an entry of a git or clusters generator's values. Such an entry may use
// that generator's own parameters, as in {{.path.basename}}. These are not known yet when a matrix fills in the parameters
// of its first generator.
func isGeneratorValue(path []string) bool {
	at := len(path) - 3
	return at >= 0 && path[at+1] == "values" && (path[at] == "git" || path[at] == "clusters")
}

// paired joins two rows of a matrix. If both rows have a key, the first row wins under goTemplate. Without goTemplate, the
// two values must be equal.
func (e *expansion) paired(first, second params) (params, error) {
	if e.GoTemplate {
		return merged(second, first), nil
	}
	both, conflict := params{}, ""
	for _, p := range []params{first, second} {
		for key, value := range p {
			text := fmt.Sprint(value)
			if earlier, exists := both[key]; exists && earlier != text {
				conflict = min(cmp.Or(conflict, key), key)
			}
			both[key] = text
		}
	}
	if conflict != "" {
		return nil, diag.Errorf("both generators of a matrix set %s, to different values; rename one, or set pathParamPrefix", conflict)
	}
	return both, nil
}

// merge returns the first generator's rows. If a later generator has a row with the same values for the mergeKeys, that
// row's parameters override the first generator's.
func (e *expansion) merge(body *manifest.Node, in place) ([]row, error) {
	children, keys := body.Get("generators"), body.Get("mergeKeys")
	if children.Len() < 2 || children.Kind() != manifest.List || keys.Len() == 0 {
		return nil, diag.Errorf("a merge generator takes mergeKeys and at least two generators; add them")
	}
	in.depth++
	// The later generators run first, since their rows may name clusters that nothing else does.
	overrides := make([]map[string]row, children.Len()-1)
	for i := range overrides {
		rows, err := e.rows(children.Item(i+1), in)
		if err != nil {
			return nil, err
		}
		if overrides[i], err = byKey(rows, keys); err != nil {
			return nil, err
		}
		in.named = slices.Concat(in.named, clustersNamedIn(rows, keys))
	}
	rows, err := e.rows(children.Item(0), in)
	if err != nil {
		return nil, err
	}
	if _, err := byKey(rows, keys); err != nil {
		return nil, err
	}
	for i, base := range rows {
		key := mergeKey(base, keys)
		for _, override := range overrides {
			rows[i].params = merged(rows[i].params, override[key].params)
		}
	}
	return rows, nil
}

func mergeKey(r row, keys *manifest.Node) string {
	values := params{}
	for _, key := range keys.Items() {
		values[key.Text()] = r.params[key.Text()]
	}
	text, _ := json.Marshal(values)
	return string(text)
}

func byKey(rows []row, keys *manifest.Node) (map[string]row, error) {
	indexed := map[string]row{}
	for _, r := range rows {
		key := mergeKey(r, keys)
		if _, repeats := indexed[key]; repeats {
			return nil, diag.Errorf("two rows of one generator in a merge have the keys %s; remove one, or add to mergeKeys", key)
		}
		indexed[key] = r
	}
	return indexed, nil
}

// addValues renders a generator's values for each of its rows, and adds them to the row.
func (e *expansion) addValues(rows []row, values *manifest.Node) ([]row, error) {
	if values.Len() == 0 {
		return rows, nil
	}
	rendered, err := e.render(values, rows, nil)
	for i, values := range rendered {
		delete(rows[i].params, "values")
		rows[i].params = merged(rows[i].params, e.inDialect(params{"values": textMap(values.TextMap())}))
	}
	return rows, err
}
