#pragma once

#error "Matmul needs the cube unit, which is not simulated; only the basic vector API is"
