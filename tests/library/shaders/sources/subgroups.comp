#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) buffer Results { uint results[128][18]; };
layout(push_constant) uniform Choice { uint skipped; };

void main() {
    uint index = gl_LocalInvocationIndex, lane = gl_SubgroupInvocationID, x = index * index % 37;
    results[index][0] = subgroupShuffle(x, (lane * 5 + 3) % gl_SubgroupSize);
    results[index][1] = subgroupShuffleXor(x, 9) + 100 * subgroupQuadSwapVertical(x);
    results[index][2] = subgroupQuadBroadcast(x, 3) + 100 * subgroupBroadcast(x, 20);
    uint above = subgroupShuffleDown(x, 7);
    results[index][3] = lane + 7 < gl_SubgroupSize ? above : 0;
    results[index][4] = gl_SubgroupID + 100 * gl_NumSubgroups;
    if (index % 5 == skipped) return;
    results[index][5] = subgroupAdd(x);
    results[index][6] = subgroupInclusiveAdd(x);
    results[index][7] = subgroupExclusiveMin(x + 1);
    results[index][8] = subgroupClusteredXor(x, 8);
    results[index][9] = subgroupClusteredMax(int(x) - 50, 32);
    results[index][10] = uint(subgroupAdd(double(x)));
    uvec4 odd = subgroupBallot(x % 2 == 1);
    results[index][11] = subgroupBallotBitCount(odd) + 100 * subgroupBallotInclusiveBitCount(odd);
    results[index][12] = subgroupBallotExclusiveBitCount(odd) + 100 * subgroupBallotFindMSB(odd);
    results[index][13] = uint(subgroupElect()) + 100 * subgroupBroadcastFirst(x);
    results[index][14] = uint(subgroupAll(index % 5 != 0)) + 2 * uint(subgroupAny(index == 70));
    results[index][15] = uint(subgroupAllEqual(index / 32));
    results[index][16] = subgroupBallotBitCount(gl_SubgroupGtMask) + 100 * uint(subgroupInverseBallot(odd));
    results[index][17] = uint(subgroupInclusiveOr(x == 4));
}
