#include "made_results.h"

json_object *made_results(const char *cpu_model, const char *targets) {
    json_object *root = json_object_new_object();
    json_object *context = json_add_object(root, "context");
    json_add_text(context, "carom_format", "1");
    json_add_text(context, "cpu_model", cpu_model);
    json_add_text(context, "targets", targets);
    json_add_array(root, "benchmarks");
    return root;
}

void made_add(json_object *root, made_row row) {
    for (int repetition = 0; repetition < (row.repetitions ? row.repetitions : 10); repetition++) {
        json_object *entry = json_append_object(json_member(root, "benchmarks", json_type_array));
        char label[64];
        snprintf(label, sizeof label, "digest=%s", row.digest ? row.digest : "");
        json_add_text(entry, "name", row.name);
        json_add_text(entry, "run_name", row.name);
        json_add_text(entry, "run_type", "iteration");
        json_add_number(entry, "real_time", row.time * (1 + 0.001 * repetition));
        json_add_text(entry, "time_unit", "ns");
        if (row.digest) json_add_text(entry, "label", label);
        if (row.is_baseline) json_add_number(entry, "baseline", 1);
        if (row.error) {
            json_object_object_add(entry, "error_occurred", json_object_new_boolean(true));
            json_add_text(entry, "error_message", row.error);
        }
    }
}
