/* Every batch kernel, one row each. The includer defines KERNEL. The columns after the rule are a kernel_layout.
 * Where float arithmetic gives the exact answer, the rule is its own guess. */

/* clang-format off */
/*     name                    guess                  rule                      arrays const depth  output  values */
KERNEL(spheres_validate,       rule_valid_sphere,     rule_valid_sphere,             4,  0,  0x004, WRITES_BIT,     0)
KERNEL(spheres_overlap,        guess_spheres,         rule_spheres,                  8,  0,  0x044, WRITES_BIT,     0)
KERNEL(spheres_query,          guess_spheres,         rule_spheres,                  4,  4,  0x044, WRITES_BIT,     0)
KERNEL(aabbs_validate,         rule_valid_box,        rule_valid_box,                6,  0,  0x024, WRITES_BIT,     0)
KERNEL(aabbs_overlap,          rule_boxes,            rule_boxes,                   12,  0,  0x924, WRITES_BIT,     0)
KERNEL(aabbs_query,            rule_boxes,            rule_boxes,                    6,  6,  0x924, WRITES_BIT,     0)
KERNEL(spheres_overlap_aabbs,  guess_sphere_box,      rule_sphere_box,              10,  0,  0x244, WRITES_BIT,     0)
KERNEL(spheres_query_aabb,     guess_sphere_box,      rule_sphere_box,               4,  6,  0x244, WRITES_BIT,     0)
KERNEL(aabbs_query_sphere,     guess_box_sphere,      rule_box_sphere,               6,  4,  0x124, WRITES_BIT,     0)
KERNEL(lines_validate,         rule_valid_line,       rule_valid_line,               3,  0,  0,     WRITES_BIT,     0)
KERNEL(lines_relation,         guess_lines,           rule_lines,                    6,  0,  0,     WRITES_BYTE,    0)
KERNEL(lines_point,            guess_lines_point,     rule_lines,                    6,  0,  0,     WRITES_BYTE,    2)
KERNEL(lines_through_validate, rule_valid_through,    rule_valid_through,            4,  0,  0,     WRITES_BIT,     0)
KERNEL(lines_through_relation, guess_through,         rule_through,                  8,  0,  0,     WRITES_BYTE,    0)
KERNEL(lines_through_point,    guess_through_point,   rule_through_point,            8,  0,  0,     WRITES_BYTE,    2)
KERNEL(segments_validate,      rule_valid_segment,    rule_valid_segment,            4,  0,  0,     WRITES_BIT,     0)
KERNEL(segments_overlap,       guess_segments,        rule_segments,                 8,  0,  0,     WRITES_BIT,     0)
KERNEL(segments_query,         guess_segments,        rule_segments,                 4,  4,  0,     WRITES_BIT,     0)
KERNEL(segments_relation,      guess_segments,        rule_segments,                 8,  0,  0,     WRITES_BYTE,    0)
KERNEL(segments_point,         guess_segments_point,  rule_segments_point,           8,  0,  0,     WRITES_BYTE,    2)
KERNEL(aabbs_from_centers,     rule_centered_box,     rule_centered_box,             6,  0,  0x024, WRITES_NOTHING, 6)
KERNEL(spheres_bounds,         rule_sphere_bounds,    rule_sphere_bounds,            4,  0,  0x004, WRITES_NOTHING, 6)
KERNEL(segments_bounds,        rule_segment_bounds,   rule_segment_bounds,           4,  0,  0,     WRITES_NOTHING, 6)
/* clang-format on */
