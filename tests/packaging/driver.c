// Stands in for a graphics driver: as it loads, it crashes, hangs, or gives llama.cpp one GPU.
#include <stdlib.h>
#include <unistd.h>

#include "ggml-backend-impl.h"

static struct ggml_backend_reg backend;
static struct ggml_backend_device gpu;

static const char *backend_name(ggml_backend_reg_t _) { return "Pretend"; }
static size_t count(ggml_backend_reg_t _) { return 1; }
static ggml_backend_dev_t device(ggml_backend_reg_t _, size_t index) { return &gpu; }
static const char *name(ggml_backend_dev_t _) { return "Pretend GPU"; }
static void memory(ggml_backend_dev_t _, size_t *free, size_t *total) { *free = *total = 1 << 30; }
static enum ggml_backend_dev_type type(ggml_backend_dev_t _) { return GGML_BACKEND_DEVICE_TYPE_GPU; }

__attribute__((constructor)) static void start(void) {
#if defined(CRASHES)
    abort();
#elif defined(HANGS)
    pause();
#endif
    backend.iface = (struct ggml_backend_reg_i){.get_name = backend_name, .get_device_count = count, .get_device = device};
    gpu.iface = (struct ggml_backend_device_i){.get_name = name, .get_description = name, .get_memory = memory, .get_type = type};
    gpu.reg = &backend;
    ggml_backend_register(&backend);
}
