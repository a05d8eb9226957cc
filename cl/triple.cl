/* Arithmetic on triples. */

FUNCTION triple triple_of(float x, float y, float z) {
    triple made = {x, y, z};
    return made;
}

FUNCTION triple triple_scale(triple a, float k) { return triple_of(a.x * k, a.y * k, a.z * k); }
FUNCTION triple triple_add(triple a, triple b) {
    return triple_of(a.x + b.x, a.y + b.y, a.z + b.z);
}
FUNCTION triple triple_sub(triple a, triple b) {
    return triple_of(a.x - b.x, a.y - b.y, a.z - b.z);
}
FUNCTION triple triple_step(triple a, triple b, float k) {
    return triple_add(a, triple_scale(b, k));
}
FUNCTION float triple_dot(triple a, triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FUNCTION float triple_square(triple a) { return triple_dot(a, a); }

FUNCTION triple triple_cross(triple a, triple b) {
    return triple_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Zero stays zero. */
FUNCTION triple triple_unit(triple a) {
    return triple_scale(a, 1.0f / sqrt(triple_square(a) + 1e-30f));
}

/* By a unit quaternion, whose real part comes first. */
FUNCTION triple rotated(triple v, const float q[4]) {
    const triple axis = triple_of(q[1], q[2], q[3]);
    const triple twice = triple_scale(triple_cross(axis, v), 2.0f);
    return triple_add(triple_step(v, twice, q[0]), triple_cross(axis, twice));
}
