#include "server/tls.h"

#include <openssl/err.h>
#include <unistd.h>

#include "image/file.h"

/* OpenSSL would ask on the terminal. */
static int no_passphrase(char *text, int size, int writing, void *user) {
    (void)text, (void)size, (void)writing, (void)user;
    return -1;
}

static bool load(SSL_CTX *context, const char *certificate, const char *key, tw_error *error) {
    if (access(certificate, R_OK)) return tw_fail_errno(error, "read the TLS certificate", certificate);
    if (access(key, R_OK)) return tw_fail_errno(error, "read the TLS key", key);
    /* The key goes first: a certificate that does not match it then unloads it, rather than failing. */
    if (SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) != 1)
        return tw_fail(error, TW_ERROR_BAD_FILE, "%s is not a PEM private key without a passphrase", key);
    if (SSL_CTX_use_certificate_chain_file(context, certificate) != 1)
        return tw_fail(error, TW_ERROR_BAD_FILE, "%s is not a usable PEM certificate (%s)", certificate,
                       ERR_reason_error_string(ERR_peek_error()));
    if (SSL_CTX_check_private_key(context) != 1)
        return tw_fail(error, TW_ERROR_BAD_FILE, "%.200s is not the key of the certificate %.200s", key,
                       certificate);
    return true;
}

bool tw_tls_configure(SSL_CTX *context, const char *certificate, const char *key, tw_error *error) {
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_default_passwd_cb(context, no_passphrase);
    SSL_CTX_set_tlsext_servername_callback(context, NULL); /* one certificate, whatever the name */
    bool loaded = load(context, certificate, key, error);
    ERR_clear_error();
    return loaded;
}

void tw_tls_fingerprint(const X509 *certificate, char text[TW_FINGERPRINT_SIZE]) {
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    X509_digest(certificate, EVP_sha256(), digest, &size);
    EVP_EncodeBlock((unsigned char *)text, digest, (int)size);
}
