// The dial's key and its self-signed certificate. The key is made here and never leaves.
#include <stdio.h>
#include <string.h>

#include "esp_random.h"
#include "internal.h"
#include "mbedtls/pk.h"
#include "mbedtls/x509_crt.h"

// The stored value is this byte, the certificate and the key.
#define STORED_VERSION 1
#define STORED_BYTES 1024
#define KEY_START "-----BEGIN EC PRIVATE KEY"

static int fill_random(void *context, unsigned char *bytes, size_t size) {
    (void)context;
    esp_fill_random(bytes, size);
    return 0;
}

// The dial may not know the date, and nothing could renew the certificate, so it never expires.
static bool write_certificate(mbedtls_pk_context *key, const char *host, char *out, size_t capacity) {
    char subject[48];
    unsigned char serial[8];
    (void)snprintf(subject, sizeof subject, "CN=%s", host);
    fill_random(NULL, serial, sizeof serial);
    serial[0] = (serial[0] & 0x3F) | 0x40; // DER wants it positive, with no leading zero.
    const mbedtls_x509_san_list names = {
        .node = {MBEDTLS_X509_SAN_DNS_NAME,
                 .san.unstructured_name = {.p = (unsigned char *)host, .len = strlen(host)}}};

    mbedtls_x509write_cert certificate;
    mbedtls_x509write_crt_init(&certificate);
    mbedtls_x509write_crt_set_md_alg(&certificate, MBEDTLS_MD_SHA256);
    mbedtls_x509write_crt_set_subject_key(&certificate, key);
    mbedtls_x509write_crt_set_issuer_key(&certificate, key);
    bool written = mbedtls_x509write_crt_set_serial_raw(&certificate, serial, sizeof serial) == 0 &&
                   mbedtls_x509write_crt_set_subject_name(&certificate, subject) == 0 &&
                   mbedtls_x509write_crt_set_issuer_name(&certificate, subject) == 0 &&
                   mbedtls_x509write_crt_set_validity(&certificate, "20200101000000", "99991231235959") == 0 &&
                   mbedtls_x509write_crt_set_subject_alternative_name(&certificate, &names) == 0 &&
                   mbedtls_x509write_crt_pem(&certificate, (unsigned char *)out, capacity, fill_random, NULL) == 0;
    mbedtls_x509write_crt_free(&certificate);
    return written;
}

static bool make_identity(const char *host, char *out, size_t capacity) {
    mbedtls_pk_context key;
    mbedtls_pk_init(&key);
    bool made = mbedtls_pk_setup(&key, mbedtls_pk_info_from_type(MBEDTLS_PK_ECKEY)) == 0 &&
                mbedtls_ecp_gen_key(MBEDTLS_ECP_DP_SECP256R1, mbedtls_pk_ec(key), fill_random, NULL) == 0 &&
                write_certificate(&key, host, out, capacity) &&
                mbedtls_pk_write_key_pem(&key, (unsigned char *)out + strlen(out), capacity - strlen(out)) == 0;
    mbedtls_pk_free(&key);
    return made;
}

static bool load_identity(const app_port_t *port, char *stored) {
    stored[port->load(port->context, "identity", stored, STORED_BYTES)] = '\0';
    return stored[0] == STORED_VERSION && strstr(stored, KEY_START) != NULL;
}

esp_err_t identity_get(const app_port_t *port, const char *host, identity_t *identity) {
    static char stored[STORED_BYTES + 2]; // with room to terminate both texts
    if (!load_identity(port, stored)) {
        stored[0] = STORED_VERSION;
        // Clients pin the certificate, so it is used only after it has been stored.
        if (!make_identity(host, stored + 1, STORED_BYTES) ||
            !port->save(port->context, "identity", stored, strlen(stored))) {
            return ESP_FAIL;
        }
    }
    char *key = strstr(stored, KEY_START);
    memmove(key + 1, key, strlen(key) + 1);
    *key = '\0';
    *identity = (identity_t){stored + 1, key + 1};
    return ESP_OK;
}
