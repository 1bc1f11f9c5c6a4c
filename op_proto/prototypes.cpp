// Registers the prototypes. Leave this file out of a build that generates its own.
#include "prototypes.h"
