// CANN splits the runtime over several headers; here one holds it all.
#pragma once

#include "acl/acl.h"
