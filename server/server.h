/* What the command line needs of a server beyond the public header. */
#pragma once

#include "protocol/protocol.h"
#include "tonewire/server.h"

/* For sessions over another transport, which must be closed before the server is destroyed. */
tw_protocol *tw_server_protocol(tw_server *server);
