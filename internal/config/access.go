package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Access is how to get into an outside Kafka or ClickHouse.
type Access struct {
	User         string `yaml:"user"`
	Password     string `yaml:"password"`
	PasswordFile string `yaml:"password_file"` // In place of Password.
	TLS          bool   `yaml:"tls"`           // Also turned on by any of the files below.
	CAFile       string `yaml:"ca_file"`       // The authorities to trust, in place of the system's.
	CertFile     string `yaml:"cert_file"`     // Our own certificate, if the server asks for one.
	KeyFile      string `yaml:"key_file"`
}

// Open reads the files. section is for the errors.
func (a Access) Open(section string) (password string, config *tls.Config, err error) {
	if a.Password != "" && a.PasswordFile != "" {
		return "", nil, fmt.Errorf("both %s.password and %[1]s.password_file are set; keep one", section)
	}
	if password, err = Secret(section+".password_file", a.Password, a.PasswordFile); err != nil || (!a.TLS && a.CAFile+a.CertFile+a.KeyFile == "") {
		return password, nil, err
	}
	config = &tls.Config{}
	if a.CAFile != "" {
		authorities, err := readSmall(section+".ca_file", a.CAFile)
		if config.RootCAs = x509.NewCertPool(); err != nil || !config.RootCAs.AppendCertsFromPEM([]byte(authorities)) {
			return "", nil, cmp.Or(err, fmt.Errorf("%s.ca_file: %s holds no PEM certificate", section, a.CAFile))
		}
	}
	if a.CertFile+a.KeyFile != "" {
		public, publicErr := readSmall(section+".cert_file", a.CertFile)
		private, privateErr := readSmall(section+".key_file", a.KeyFile)
		certificate, err := tls.X509KeyPair([]byte(public), []byte(private))
		err = cmp.Or(publicErr, privateErr, err)
		if config.Certificates = []tls.Certificate{certificate}; err != nil {
			return "", nil, fmt.Errorf("%s.cert_file and %[1]s.key_file: %w", section, err)
		}
	}
	return password, config, nil
}

// Secret returns what is in the file, less the line's end, or with no file the value.
func Secret(setting, value, file string) (string, error) {
	if file == "" {
		return value, nil
	}
	text, err := readSmall(setting, file)
	if text = strings.TrimRight(text, "\r\n"); err == nil && (text == "" || strings.ContainsAny(text, "\r\n")) {
		return "", fmt.Errorf("%s: %s must hold one line", setting, file)
	}
	return text, err
}

func readSmall(setting, path string) (string, error) {
	const limit = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", setting, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limit+1))
	if len(text) > limit {
		err = fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", setting, err)
	}
	return string(text), nil
}
