package redact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/redact"
)

// secretForms each hold the value hunter2 on their last line.
var secretForms = map[string]string{
	"plain":            "kind: Secret\nmetadata: {name: s}\ndata: {k: hunter2}\n",
	"lower-case kind":  "kind: secret\nmetadata: {name: s}\ndata: {k: hunter2}\n",
	"misspelt kind":    "kind: Secert\nmetadata: {name: s}\nstringData: {k: hunter2}\n",
	"misspelt field":   "kind: Secret\nmetadata: {name: s}\nstringdata: {k: hunter2}\n",
	"data as a string": "kind: Secret\nmetadata: {name: s}\ndata: hunter2\n",
	"no metadata":      "kind: SECRET\ndata: {k: hunter2}\n",
	"typed list":       "kind: SecretList\nitems:\n- metadata: {name: s}\n  data: {k: hunter2}\n",
	"in a template":    "kind: Template\nmetadata: {name: t}\nobjects:\n- {kind: Secret, data: {k: hunter2}}\n",
	"under metadata":   "kind: Secret\nmetadata:\n  name: s\n  data: {k: hunter2}\n",
	"key in metadata":  "kind: Secret\nmetadata:\n  name: s\n  k: hunter2\n",
	"under labels":     "kind: Secret\nmetadata:\n  labels:\n    a: b\n    data: {k: hunter2}\n",
	"list in labels":   "kind: Secret\nmetadata:\n  labels:\n    a: b\n    data: [hunter2]\n",
	"in annotations":   "kind: Secret\nmetadata:\n  annotations:\n    a: b\n    stringData: {k: hunter2}\n",
	"both mistakes":    "kind: Secert\nmetadata:\n  name: s\n  stringData: {k: hunter2}\n",
	"kapp's copy":      "kind: Secret\nmetadata:\n  name: s\n  annotations: {kapp.k14s.io/original: hunter2}\n",
}

func TestEveryOutletHidesEveryFormOfSecret(t *testing.T) {
	for name, text := range secretForms {
		t.Run(name, func(t *testing.T) {
			object := fixture.Parse(t, text)[0]
			assert.Equal(t, []string{"hunter2"}, object.SecretValues())

			_, shown := object.SourceLine(strings.Count(text, "\n"))
			assert.False(t, shown, "an excerpt")

			masked := redact.Edit(manifest.Edit{Before: text, After: text})
			assert.Equal(t, strings.NewReplacer("[hunter2]", "***", "hunter2", "***").Replace(text), masked.After)

			assert.NotContains(t, string(redact.Object(object).JSON()), "hunter2")

			field := lastField(object.Root())
			require.Equal(t, "hunter2", field.Text())
			assert.True(t, redact.IsSecret(field, field.Node()), field.Path().String())
		})
	}
}

// lastField returns the field of the scalar that is written last.
func lastField(field manifest.Field) manifest.Field {
	last := field
	for key := range field.Node().Entries() {
		last = lastField(field.Get(key))
	}
	for index := range field.Node().Items() {
		last = lastField(field.Item(index))
	}
	return last
}

func TestAReferenceToASecretHidesNothing(t *testing.T) {
	const text = "kind: Gateway\nmetadata: {name: g}\nspec:\n  certificateRefs:\n  - {kind: Secret, name: tls, namespace: shop}\n"
	object := fixture.Parse(t, text)[0]
	assert.Empty(t, object.SecretValues())
	field := lastField(object.Root())
	assert.False(t, redact.IsSecret(field, field.Node()))
	line, _ := object.SourceLine(1)
	assert.Equal(t, "kind: Gateway", line)
	assert.Equal(t, string(object.Node().JSON()), string(redact.Object(object).JSON()))
	assert.Equal(t, text, redact.Edit(manifest.Edit{Before: text, After: text}).After)
}

func TestAnEditHidesSecretsAndShowsTheirChange(t *testing.T) {
	const secret = `kind: SecretList
items:
- metadata:
    name: s
    annotations:
      note: &shared anchored
      kubectl.kubernetes.io/last-applied-configuration: |
        {"data": "applied"}
  data: {a: b2xk, b: c2FtZQ==}
  stringData:
    c: *shared # was hunter1
    # d: hunter2
---
kind: ConfigMap
data: {a: visible}
`
	masked := redact.Edit(manifest.Edit{Before: secret, After: strings.Replace(secret, "b2xk", "bmV3", 1)})
	const want = `kind: SecretList
items:
- metadata:
    name: s
    annotations:
      note: ***
      kubectl.kubernetes.io/last-applied-configuration: ***

  data: {a: *** (before), b: ***}
  stringData:
    c: *shared #***
    #***
---
kind: ConfigMap
data: {a: visible}
`
	assert.Equal(t, want, masked.Before)
	assert.Equal(t, strings.Replace(want, "before", "after", 1), masked.After)
}

func TestNoShapeOfSecretTextIsShown(t *testing.T) {
	const head = "kind: Secret\nmetadata:\n  name: s\n"
	for _, text := range []string{
		head + "# password: hunter2\nstringData:\n  a: b\n",
		head + "<<: {stringData: {a: hunter2}}\nstringData: {a: b}\n",
		"# password: hunter2\n" + head + "data: {}\n",
		"--- # hunter2\n" + head + "data: {}\n... # hunter2\n",
		"# password: hunter2\n---\n" + head + "data: {a: b}\n---\n# hunter2\n",
		head + "  annotations:\n    a: | # hunter2\n      b\ntype: Opaque #hunter2\ndata:\n",
		"kind: ConfigMap\n# ---\n# kind: Secret\n# data:\n#   a: hunter2\n",
		head + "# data:\n#   a: hunter2\n",
		head + "stringData:\n  a: !hunter2\n",
		head + "stringData:\n  a: !hunter2 b\n  c: &hunter2\n  d: &hunter2x e\n",
		head + "stringData: !hunter2\n",
		head + "stringData:\n  a: !b,hunter2\n",
		head + "stringData:\n  a: !b]hunter2\n",
		head + "stringData:\n  a: !<tag:yaml.org,2002:str> hunter2\n",
		head + "stringData:\n  a: {hunter2}\n  b: [hunter2: c]\n  d:\n    hunter2: e\n",
		head + "stringData: {a: b,hunter2}\n",
		head + "stringData:\n  ? hunter2\n",
		head + "stringData:\n  a: b\nhunter2:\n",
		head + "stringData:\n  a: b #hunter2\n  c: #hunter2\n",
		head + "stringData:\n  <<: [{a: hunter2}]\n  a: b\n",
		head + "stringData:\n  a: *hunter2\n",
		"{kind: Secret, metadata: {name: s}, stringData: a,hunter2}\n",
	} {
		for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n")} {
			masked := redact.Edit(manifest.Edit{After: saved}).After
			assert.NotContains(t, masked, "hunter2")
			assert.Equal(t, strings.Count(saved, "\n"), strings.Count(masked, "\n"), masked)
		}
	}
}

func TestCommentsBesideOtherObjectsAreShown(t *testing.T) {
	const other = "# reads the secret\nkind: Pod # here\n---\n"
	const secret = "kind: Secret\nmetadata: {name: s, annotations: {a: 'b #c'}}\ndata: {k: "
	assert.Equal(t, other+secret+"***}", redact.Edit(manifest.Edit{After: other + secret + "v}"}).After)
}

func TestKeysThatMayBeSecretTextAreHidden(t *testing.T) {
	for data, want := range map[string]string{
		`{user: a, hunter2: ""}`:       `{user: ***, ***: ***}`,
		`{user: a, hunter2: PQ==}`:     `{user: ***, ***: ***}`,
		`{hunter2: a, "--END KEY": b}`: `{***: ***, ***: ***}`,
	} {
		const head = "kind: Secret\nmetadata: {name: s}\ndata: "
		assert.Equal(t, head+want, redact.Edit(manifest.Edit{Before: head + data, After: head + data}).After)
		assert.Contains(t, fixture.Parse(t, head+data)[0].SecretValues(), "hunter2")
	}
}

func TestAnEditHidesASecretInARareSpelling(t *testing.T) {
	for _, text := range []string{
		"kind: Secret\nmetadata: {name: s}\nstringData:\n  k: !!binary aHVudGVyMg==\n",
		"kind: Secret\nmetadata: {name: s}\nstringData:\n  k: !!binary |\n    aHVudGVy\n    Mg==\n",
		"kind: \"\\u0053ecret\"\nmetadata: {name: s}\ndata:\n  k: aHVudGVyMg==\n",
		"kind: \"Sec\\\n  ret\"\nmetadata: {name: s}\ndata:\n  k: aHVudGVyMg==\n",
		"kind: !!binary U2VjcmV0\nmetadata: {name: s}\ndata:\n  k: aHVudGVyMg==\n",
		"kind: !<tag:yaml.org,2002:binary> U2VjcmV0\nmetadata: {name: s}\ndata:\n  k: aHVudGVyMg==\n",
		"kind: !!binar%79 U2VjcmV0\nmetadata: {name: s}\ndata:\n  k: aHVudGVyMg==\n",
		"kind: Secret\nmetadata: {name: s}\nstringData:\n  k: !<tag:yaml.org,2002:binary> aHVudGVyMg==\n",
	} {
		assert.NotContains(t, redact.Edit(manifest.Edit{Before: text, After: text}).After, "Mg==")
	}
}

func TestOtherProgramsTextHidesEverySpellingOfAValue(t *testing.T) {
	var secrets redact.Secrets
	secrets.AddObjects(fixture.Parse(t, `{kind: Secret, data: {a: aHVudGVyMg==}, stringData: {b: "<it's>", c: hunter2too, d: ab}}`))
	assert.Equal(t, "*** *** *** *** *** *** ab", secrets.Mask(`aHVudGVyMg== hunter2 hunter2too <it's> <it''s> \u003cit's\u003e ab`))
}

func FuzzEditNeverPanics(f *testing.F) {
	for _, text := range secretForms {
		f.Add(text, "a: &a b\n c: *a")
	}
	f.Fuzz(func(t *testing.T, text, data string) {
		require.NotPanics(t, func() { redact.Edit(manifest.Edit{Before: "kind: Secret\ndata:\n " + data, After: text}) })
	})
}
