// Tests that a vertex and a pixel shader in one file are found, and that their helper is not.
cbuffer Scene : register(b0) { float4x4 view; float4 tint; float unused; };
Texture2D albedo : register(t1);
SamplerState linearly : register(s1);

struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD0; };

/* float4 Old() : SV_Target { return 0; } */
Varyings project(float3 position, float2 uv) {
    Varyings result = {mul(view, float4(position, 1)), uv};
    return result;
}
float4 look(Texture2D from, float2 uv) { return from.Sample(linearly, uv); }

Varyings VSMain(float3 position : POSITION, float2 uv : TEXCOORD0) { return project(position, uv); }
float4 PSMain(Varyings input) : SV_Target { return look(albedo, input.uv) * tint; }
