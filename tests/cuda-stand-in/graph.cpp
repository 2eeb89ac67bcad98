// Graphs of launches. Only a chain is supported, in which each node follows the one before.

#include "driver.h"
#include "module.h"

#include <algorithm>
#include <list>
#include <vector>

// CUDA_KERNEL_NODE_PARAMS_v2.
struct NodeParameters {
    const Function* function;
    stand_in::Index grid, block;
    unsigned shared_bytes;
    void* const* parameters;
    const void *extra, *kernel, *context;
};

struct Node {
    NodeParameters launch;
    std::vector<std::vector<char>> arguments;
};

struct Graph {
    std::list<Node> nodes;
};

extern "C" {

Result cuGraphCreate(Graph** graph, unsigned) {
    if (Result result = check_context()) {
        return result;
    }
    *graph = new Graph;
    hold(Call::GRAPH, 1);
    return SUCCESS;
}

Result cuGraphAddKernelNode_v2(const Node** node, Graph* graph, const Node* const* after,
                               size_t count, const NodeParameters* launch) {
    bool follows_last = graph->nodes.empty() ? count == 0 : count == 1 && *after == &graph->nodes.back();
    if (!follows_last || launch->shared_bytes != 0 || launch->extra || launch->kernel) {
        return NOT_SUPPORTED;
    }
    if (Result result = check_launch(launch->function, launch->grid, launch->block)) {
        return result;
    }
    Node& added = graph->nodes.emplace_back(Node{*launch, {}});
    for (size_t k = 0; unsigned size = launch->function->entry->sizes[k]; ++k) {
        const char* bytes = static_cast<const char*>(launch->parameters[k]);
        added.arguments.emplace_back(bytes, bytes + size);
    }
    *node = &added;
    return SUCCESS;
}

Result cuGraphInstantiateWithFlags(Graph** executable, const Graph* graph, unsigned long long) {
    if (Result result = check_context()) {
        return result;
    }
    *executable = new Graph(*graph);
    hold(Call::GRAPH, 1);
    return SUCCESS;
}

Result cuGraphLaunch(Graph* executable, const Stream* stream) {
    if (Result result = check_stream(stream)) {
        return result;
    }
    if (Result result = count(Call::GRAPH)) {
        return result;
    }
    for (Node& node : executable->nodes) {
        std::vector<void*> parameters(node.arguments.size());
        std::transform(node.arguments.begin(), node.arguments.end(), parameters.begin(),
                       [](std::vector<char>& bytes) { return bytes.data(); });
        run_launch(*node.launch.function, node.launch.grid, node.launch.block.x, parameters.data(),
                   stream);
    }
    return SUCCESS;
}

Result cuGraphDestroy(Graph* graph) {
    delete graph;
    hold(Call::GRAPH, -1);
    return SUCCESS;
}

Result cuGraphExecDestroy(Graph* executable) { return cuGraphDestroy(executable); }
}
