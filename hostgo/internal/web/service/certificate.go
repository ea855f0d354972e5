package service

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"

	"agentdial/hostgo/internal/sys/home"
)

// certificateLife is within the 825 days that Apple's systems accept.
const certificateLife = 800 * 24 * time.Hour

// withNewCertificate makes one for the address alone. It is no authority, so trusting it trusts no other site.
func withNewCertificate(phone home.Phone) (home.Phone, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return phone, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Agent Dial"}, IPAddresses: []net.IP{net.ParseIP(phone.Address)},
		NotBefore: time.Now().Add(-24 * time.Hour), NotAfter: time.Now().Add(certificateLife),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return phone, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	phone.Certificate = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	phone.CertificateKey = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
	return phone, err
}

func keyPair(phone home.Phone) (tls.Certificate, error) {
	return tls.X509KeyPair([]byte(phone.Certificate), []byte(phone.CertificateKey))
}

func isCurrent(phone home.Phone) bool {
	pair, err := keyPair(phone)
	return err == nil && time.Now().Before(pair.Leaf.NotAfter)
}

// fingerprint returns the certificate's SHA-256 as browsers show it, or "" if there is none.
func fingerprint(phone home.Phone) string {
	pair, err := keyPair(phone)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("% X", sha256.Sum256(pair.Leaf.Raw))
}
