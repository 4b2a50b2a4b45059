package manifest

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	yaml "go.yaml.in/yaml/v3"
)

func addSeeds(f *testing.F, add func(text string)) {
	for _, c := range spliceCases(f) {
		add(c.before)
		add(strings.ReplaceAll(strings.TrimSuffix(c.before, "\n"), "\n", "\r\n"))
	}
	for _, text := range []string{
		"# only a comment\n---\na: 1\n...\n--- # note\nb: 2\n---\n---\n",
		"%YAML 1.1\n---\na: |\n  ---\n...\n",
		"--- {a: 1}\n--- !!map\nb: 2\n",
		"\uFEFFa: 1\n\uFEFF---\nb: 2",
		"{\"a\": 1}\n{\"a\": [2, {}]}\n",
		"? a\n: 1\n? b\nc: [d: e, {f}]\n",
		"a:\n- - b\n  - c\n-\n- &d\n- *d\n",
	} {
		add(text)
	}
}

// FuzzSplit checks that a file's documents join again to the original bytes. It also checks that they parse to the same
// values as when the YAML library reads the whole stream.
func FuzzSplit(f *testing.F) {
	addSeeds(f, func(text string) { f.Add([]byte(text)) })
	f.Add([]byte("\xFF\xFEa\x00:\x00 \x001\x00\r\x00\n\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := Parse([]Input{{Path: "fuzz.yaml", Data: data}}, nil)[0]
		if len(file.documents) == 0 {
			return
		}
		edit, err := file.Edit(file.Objects)
		require.NoError(t, err)
		require.Equal(t, data, edit.Bytes(), "no edit must mean the same bytes")

		objects, err := ParseDocuments("fuzz.yaml", data)
		whole, wholeErr := parseWholeStream(edit.Before)
		// Unlike split, the library reads a byte order mark inside a stream as text, and ends a line at Unicode's breaks.
		if err != nil || wholeErr != nil || strings.ContainsAny(edit.Before, byteOrderMark+"\u0085\u2028\u2029") {
			return
		}
		require.Len(t, objects, len(whole))
		for i, object := range objects {
			require.True(t, Equal(whole[i], object.root), "document %d: %s is not %s", i, object.root.JSON(), whole[i].JSON())
		}
	})
}

func parseWholeStream(text string) ([]*Node, error) {
	var roots []*Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var parsed yaml.Node
		if err := decoder.Decode(&parsed); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		converted, fault := convert(parsed.Content[0], "")
		if fault != nil {
			return nil, fault
		}
		if converted.root != nil {
			roots = append(roots, converted.root)
		}
	}
}

// FuzzSplice edits a document at random, and checks that the written text parses to exactly the edited values.
func FuzzSplice(f *testing.F) {
	addSeeds(f, func(text string) {
		for seed := range uint64(20) {
			f.Add(text, seed, "yes")
		}
	})
	f.Fuzz(func(t *testing.T, text string, seed uint64, value string) {
		objects, err := ParseDocuments("fuzz.yaml", []byte(text))
		if err != nil || len(objects) == 0 || objects[0].root.Kind() != Map || objects[0].source.document.showsSecret() {
			return
		}
		object, d := objects[0], objects[0].source.document
		editAtRandom(object, rand.New(rand.NewPCG(seed, 0)), strings.ToValidUTF8(value, "?"))
		written, err := d.rewrite(object.root, seed%2 == 0)
		require.NoError(t, err)
		again, err := ParseDocuments("fuzz.yaml", []byte(d.lead+written+d.tail))
		require.NoError(t, err, "%q", written)
		require.Len(t, again, 1, "%q", written)
		require.True(t, Equal(object.root, again[0].root), "%q is not %s", written, object.root.JSON())
	})
}

// TestEverydaySyntaxNeverFallsBack checks that the text is patched, and not written anew. FuzzSplice cannot tell
// those apart, since both give the right data.
func TestEverydaySyntaxNeverFallsBack(t *testing.T) {
	for _, c := range spliceCases(t) {
		for seed := range uint64(300) {
			objects, err := ParseDocuments("test.yaml", []byte(c.before))
			require.NoError(t, err)
			editAtRandom(objects[0], rand.New(rand.NewPCG(seed, 0)), "a: b")
			text, spliced := objects[0].source.document.spliced(objects[0].root, wholeText)
			require.True(t, spliced, "%s, seed %d: wanted %s, got\n%s", c.name, seed, objects[0].root.JSON(), text)
		}
	}
}

func editAtRandom(object *Object, random *rand.Rand, text string) {
	values := []*Node{
		nil, NewString(text), NewString("plain"), NewInt(7), NewNull(), NewMap(), NewList(), NewStrings(text, "b"),
		NewMap(Entry{text, NewList(NewMap(Entry{"k", NewString(text)}))}),
	}
	for range 1 + random.IntN(4) {
		fields := allFields(object.Root())
		field, value := fields[random.IntN(len(fields))], values[random.IntN(len(values))]
		switch kind, adds := field.Node().Kind(), random.IntN(2) == 0 || len(field.Path()) == 0; {
		case adds && kind == Map:
			field.Get([]string{"new", text}[random.IntN(2)]).Set(value)
		case adds && kind == List:
			field.Append(value)
		default:
			field.Set(value)
		}
	}
}

func allFields(field Field) []Field {
	fields := []Field{field}
	for key := range field.Node().Entries() {
		fields = append(fields, allFields(field.Get(key))...)
	}
	for index := range field.Node().Items() {
		fields = append(fields, allFields(field.Item(index))...)
	}
	return fields
}
