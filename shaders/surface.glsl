// What a material says of one point. Vectors have unit length, in scene space.

struct Surface {
    vec3 position;
    Facet facet;
    vec3 normal;
    vec3 toEye;
    vec3 base;
    float metallic;
    float roughness;
    float occlusion;
    vec3 f0;        // the dielectric's reflectance, head-on
    float specular; // scales all that the dielectric reflects
    float clearcoat;
    float clearcoatRoughness;
    vec3 clearcoatNormal;
    vec3 sheen;
    float sheenRoughness;
    float transmission;
    vec3 path; // of the refracted ray within the volume, in metres along each axis for a unit direction
    float iridescence;
    float film; // its thickness in nanometres
    float anisotropy;
    vec3 grain; // the tangent along which highlights stretch
};

vec2 uvOf(int map) {
    vec4 sets = vec4(NO_UV0 ? vec2(0) : vUV0, NO_UV1 ? vec2(0) : vUV1);
    if (!UV_TRANSFORMS) return sets.xy;
    return vec2(dot(material.maps[map].u, sets), dot(material.maps[map].v, sets)) + material.maps[map].offset.xy;
}

// READ gives a texel of one of the material's maps, or 1 if it has none.
#define READ(NAME, image) (NAME##_MAP ? texture(image, uvOf(MAP_##NAME)) : vec4(1))

// tangents gives the directions of a map's red and green, on the front face.
mat2x3 tangents(vec3 normal, vec2 uv) {
    if (TANGENTS) {
        vec3 tangent = unit(vTangent.xyz, vec3(0));
        return mat2x3(tangent, cross(normal, tangent) * vTangent.w);
    }
    // The directions in which u grows and v shrinks, since the map's green is up.
    vec3 dx = dFdx(vPosition), dy = dFdy(vPosition);
    vec2 tx = dFdx(uv), ty = dFdy(uv);
    float side = sign(tx.x * ty.y - ty.x * tx.y);
    vec3 tangent = side * (ty.y * dx - tx.y * dy), bitangent = side * (ty.x * dx - tx.x * dy);
    return mat2x3(unit(tangent - normal * dot(normal, tangent), vec3(0)), unit(bitangent - normal * dot(normal, bitangent), vec3(0)));
}

// bend applies a normal map to the normal of the front face.
vec3 bend(vec3 normal, sampler2D image, int map, float scale) {
    vec2 uv = uvOf(map);
    mat2x3 t = tangents(normal, uv);
    vec3 m = texture(image, uv).xyz * 2.0 - 1.0;
    return unit((t[0] * m.x + t[1] * m.y) * scale + normal * m.z, normal);
}

void readAnisotropy(inout Surface s, vec3 front) {
    vec3 texel = ANISOTROPY_MAP ? READ(ANISOTROPY, anisotropyMap).rgb * vec3(2, 2, 1) - vec3(1, 1, 0) : vec3(1, 0, 1);
    float c = cos(material.anisotropyRotation), n = sin(material.anisotropyRotation);
    vec2 uv = NORMAL_MAP ? uvOf(MAP_NORMAL) : ANISOTROPY_MAP ? uvOf(MAP_ANISOTROPY) : NO_UV0 ? vec2(0) : vUV0;
    vec3 grain = tangents(front, uv) * (mat2(c, n, -n, c) * texel.xy);
    s.grain = unit(grain - s.normal * dot(s.normal, grain), vec3(0));
    s.anisotropy = s.grain == vec3(0) ? 0.0 : material.anisotropy * texel.z;
    s.grain = unit(s.grain, unit(cross(s.normal, vec3(0, 1, 0)), vec3(1, 0, 0)));
}

Surface readSurface(vec3 base, vec3 toEye) {
    Surface s;
    s.position = vPosition, s.facet = facetAt(vPosition, toEye), s.toEye = toEye, s.base = base;
    float side = SURFACE && !CULL_BACK && !gl_FrontFacing ? -1.0 : 1.0;
    vec3 front = !FLAT ? vNormal : SURFACE ? side * cross(unit(dFdy(vPosition), toEye), unit(dFdx(vPosition), toEye)) : toEye;
    front = unit(front, side * toEye);
    s.normal = side * (NORMAL_MAP && SURFACE ? bend(front, normalMap, MAP_NORMAL, constants.factors.z) : front);

    vec3 orm = READ(METALLIC_ROUGHNESS, metallicRoughnessMap).rgb;
    s.metallic = constants.factors.x * orm.b, s.roughness = constants.factors.y * orm.g;
    s.occlusion = !OCCLUSION_MAP ? 1.0 : mix(1.0, SHARED_ORM ? orm.r : READ(OCCLUSION, occlusionMap).r, constants.factors.w);

    float amplitude = IOR ? (material.ior - 1.0) / (material.ior + 1.0) : 0.2;
    s.f0 = min(amplitude * amplitude * (SPECULAR ? material.specularColor : vec3(1)) * READ(SPECULAR_COLOR, specularColorMap).rgb, 1.0);
    s.specular = (SPECULAR ? material.specular : 1.0) * READ(SPECULAR, specularMap).a;
    if (SPECULAR_GLOSSINESS) {
        vec4 both = material.specularGlossiness * READ(SPECULAR_GLOSSINESS, specularGlossinessMap);
        s.f0 = both.rgb, s.roughness = 1.0 - both.a, s.metallic = 0.0;
    }

    s.clearcoat = material.clearcoat * READ(CLEARCOAT, clearcoatMap).r;
    s.clearcoatRoughness = material.clearcoatRoughness * READ(CLEARCOAT_ROUGHNESS, clearcoatRoughnessMap).g;
    s.clearcoatNormal = side * (CLEARCOAT_NORMAL_MAP && SURFACE ? bend(front, clearcoatNormalMap, MAP_CLEARCOAT_NORMAL, material.clearcoatNormalScale) : front);
    s.sheen = material.sheenColor * READ(SHEEN_COLOR, sheenColorMap).rgb;
    s.sheenRoughness = material.sheenRoughness * READ(SHEEN_ROUGHNESS, sheenRoughnessMap).a;
    s.transmission = material.transmission * READ(TRANSMISSION, transmissionMap).r;
    s.path = VOLUME ? vScale * (material.thickness * READ(THICKNESS, thicknessMap).g) : vec3(0);
    s.film = mix(material.iridescenceThicknessMin, material.iridescenceThicknessMax, READ(IRIDESCENCE_THICKNESS, iridescenceThicknessMap).g);
    s.iridescence = s.film > 0.0 ? material.iridescence * READ(IRIDESCENCE, iridescenceMap).r : 0.0;
    s.anisotropy = 0.0, s.grain = vec3(0);
    if (ANISOTROPY) readAnisotropy(s, front);
    return s;
}
