/* The server's certificate. */
#pragma once

#include <openssl/ssl.h>

#include "tonewire/error.h"

enum { TW_FINGERPRINT_SIZE = 48 };

/* Loads a PEM chain and its key into `context`. libwebsockets could, but only logs why it failed. */
bool tw_tls_configure(SSL_CTX *context, const char *certificate, const char *key, tw_error *error);

/* SHA-256 in base64. The CLI trusts the certificate that a daemon's instance file names by this. */
void tw_tls_fingerprint(const X509 *certificate, char text[TW_FINGERPRINT_SIZE]);
