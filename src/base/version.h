#pragma once

#define RASTERD_VERSION "0.1.0"
