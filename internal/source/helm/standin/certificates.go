package standin

import (
	"crypto/ed25519"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net"
	"slices"
	"text/template"
)

// pair is a certificate and its key. It is an alias of an unnamed struct, so that a template can also pass the result of
// Sprig's own buildCustomCert.
type pair = struct{ Cert, Key string }

// certificateFuncs returns the replacements for Sprig's key and certificate functions. They use Ed25519 for every key,
// because it is fast and its signatures need no random numbers.
func certificateFuncs() template.FuncMap {
	return template.FuncMap{
		"genPrivateKey": func(algorithm string) string {
			if !slices.Contains([]string{"", "rsa", "dsa", "ecdsa", "ed25519"}, algorithm) {
				return "Unknown type " + algorithm
			}
			return newKey(algorithm)
		},
		"genCA": func(name string, days int) (pair, error) { return order{Name: name, Days: days, IsCA: true}.issue() },
		"genCAWithKey": func(name string, days int, key string) (pair, error) {
			return order{Name: name, Days: days, IsCA: true, Key: key}.issue()
		},
		"genSelfSignedCert": func(name string, ips, hosts []any, days int) (pair, error) {
			return order{Name: name, IPs: ips, Hosts: hosts, Days: days}.issue()
		},
		"genSelfSignedCertWithKey": func(name string, ips, hosts []any, days int, key string) (pair, error) {
			return order{Name: name, IPs: ips, Hosts: hosts, Days: days, Key: key}.issue()
		},
		"genSignedCert": func(name string, ips, hosts []any, days int, ca pair) (pair, error) {
			return order{Name: name, IPs: ips, Hosts: hosts, Days: days, Issuer: &ca}.issue()
		},
		"genSignedCertWithKey": func(name string, ips, hosts []any, days int, ca pair, key string) (pair, error) {
			return order{Name: name, IPs: ips, Hosts: hosts, Days: days, Issuer: &ca, Key: key}.issue()
		},
	}
}

// order holds the arguments of a template's request for a certificate. Its JSON form seeds the key and the serial number.
// The fields are exported so that a change to any of them gives another certificate.
type order struct {
	Name       string
	IPs, Hosts []any
	Days       int
	IsCA       bool
	// If Key is empty, a new key is generated. If Issuer is nil, the certificate is self-signed.
	Key    string
	Issuer *pair
}

func (o order) issue() (pair, error) {
	certificate, err := o.template()
	if err != nil {
		return pair{}, err
	}
	if o.Key == "" {
		o.Key = newKey(o)
	}
	key := signerOf(o.Key)
	parent, signer := certificate, key
	if o.Issuer != nil {
		block, _ := pem.Decode([]byte(o.Issuer.Cert))
		if block == nil {
			return pair{}, errors.New("the CA's certificate is not in PEM form")
		}
		issuer, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return pair{}, fmt.Errorf("reading the CA's certificate: %w", err)
		}
		parent, signer = &x509.Certificate{RawSubject: issuer.RawSubject}, signerOf(o.Issuer.Key)
	}
	der, err := x509.CreateCertificate(stream(o), certificate, parent, key.Public(), signer)
	if err != nil {
		return pair{}, fmt.Errorf("making the certificate: %w", err)
	}
	return pair{Cert: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), Key: o.Key}, nil
}

func (o order) template() (*x509.Certificate, error) {
	const serialBytes = 16
	certificate := &x509.Certificate{
		SerialNumber: new(big.Int).SetBytes(bytesOf(serialBytes, o)), Subject: pkix.Name{CommonName: o.Name},
		NotBefore: now, NotAfter: now.AddDate(0, 0, o.Days), IsCA: o.IsCA, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	if o.IsCA {
		certificate.KeyUsage |= x509.KeyUsageCertSign
	}
	for _, item := range o.IPs {
		text, _ := item.(string)
		ip := net.ParseIP(text)
		if ip == nil {
			return nil, errors.New("an item of the list of IP addresses is not one")
		}
		certificate.IPAddresses = append(certificate.IPAddresses, ip)
	}
	for _, item := range o.Hosts {
		host, ok := item.(string)
		if !ok {
			return nil, errors.New("an item of the list of DNS names is not a string")
		}
		certificate.DNSNames = append(certificate.DNSNames, host)
	}
	return certificate, nil
}

func newKey(seed any) string {
	der, _ := x509.MarshalPKCS8PrivateKey(keyFrom(seed)) // it fails only for other types of key
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

func keyFrom(seed any) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytesOf(ed25519.SeedSize, "key", seed))
}

// signerOf parses a PEM-encoded Ed25519 key. For any other text, such as an RSA key, it derives an Ed25519 key from the
// text.
func signerOf(key string) ed25519.PrivateKey {
	if block, _ := pem.Decode([]byte(key)); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes) // an error leaves it nil
		if signer, ok := parsed.(ed25519.PrivateKey); ok {
			return signer
		}
	}
	return keyFrom(key)
}
