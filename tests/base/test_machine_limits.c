/* The cores and memory that control groups and `ulimit` leave, with mock trees of /proc and
 * /sys. */
#include "base/file.h"
#include "base/linux.h"
#include "support/support.h"

static void put(const char *folder, const char *name, const char *contents) {
    MUST(vs_make_folders(scratch_path(folder), &err));
    scratch_file(text("%s/%s", folder, name), contents);
}

static void expect_limits(uint64_t cores, uint64_t memory) {
    cr_expect_eq(vs_cgroup_cores(scratch_path("")), cores);
    cr_expect_eq(vs_cgroup_memory_left(scratch_path("")), memory);
}

Test(machine_limits, version_2_takes_the_least_that_any_group_above_leaves) {
    expect_limits(UINT64_MAX, UINT64_MAX);
    put("proc/self", "cgroup", "0::/job/step\n");
    put("proc/self", "mountinfo", "30 1 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
    const char *job = "sys/fs/cgroup/job", *step = "sys/fs/cgroup/job/step";
    put(step, "cpu.max", "max 100000\n");
    put(step, "memory.max", "max\n");
    put(step, "memory.current", "100\n");
    expect_limits(UINT64_MAX, UINT64_MAX);
    put(step, "memory.high", "5000\n");
    expect_limits(UINT64_MAX, 4900);
    put(job, "cpu.max", "250000 100000\n");
    put(job, "memory.max", "8000\n");
    put(job, "memory.current", "7000\n");
    put(job, "memory.stat",
        "anon 4000\nfile 3000\nshmem 500\ninactive_file 2000\nactive_file 500\n");
    expect_limits(3, 3500);
    put(job, "memory.current", "11000\n");
    expect_limits(3, 0);
}

static void mount_version_1(const char *top) {
    put("proc/self", "cgroup", "5:cpuset:/\n4:memory:/slurm/job\n2:cpu,cpuacct:/slurm/job\n0::/\n");
    put("proc/self", "mountinfo",
        text("36 1 0:33 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
             "37 1 0:34 %s /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
             "38 1 0:35 %s /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
             "39 1 0:36 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n",
             top, top));
}

Test(machine_limits, version_1_under_a_batch_system) {
    mount_version_1("/");
    const char *cpu = "sys/fs/cgroup/cpu,cpuacct/slurm/job",
               *memory = "sys/fs/cgroup/memory/slurm/job";
    put(cpu, "cpu.cfs_period_us", "100000\n");
    put(cpu, "cpu.cfs_quota_us", "-1\n");
    put(memory, "memory.limit_in_bytes", "9223372036854771712\n");
    put(memory, "memory.usage_in_bytes", "3000\n");
    expect_limits(UINT64_MAX, UINT64_MAX);
    put(cpu, "cpu.cfs_quota_us", "400000\n");
    put(memory, "memory.limit_in_bytes", "8000\n");
    put(memory, "memory.stat", "inactive_file 1\ntotal_inactive_file 700\ntotal_active_file 300\n");
    expect_limits(4, 6000);
}

Test(machine_limits, version_1_in_a_container_that_sees_only_its_own_group) {
    mount_version_1("/slurm/job");
    put("sys/fs/cgroup/cpu,cpuacct", "cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct", "cpu.cfs_quota_us", "50000\n");
    put("sys/fs/cgroup/memory", "memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/memory", "memory.usage_in_bytes", "3000\n");
    put("sys/fs/cgroup/memory", "memory.stat", "hierarchical_memory_limit 4000\n");
    expect_limits(1, 1000);
}

Test(machine_limits, under_ulimit_a_small_job_runs_and_a_large_one_is_refused) {
    if (*SANITIZERS) cr_skip_test("a sanitizer maps more than any such limit");
    for (const char *flag = "vd"; *flag; flag++) {
        const char *command = text(
            "ulimit -%c 300000; voidscope path structures/LTA.cif --along a --device host", *flag);
        cr_expect_eq(shell("%s", command).exit_code, 0);
        outcome run = shell("%s --spacing 0.025", command);
        const char *budget = strstr(run.err, "the budget is ");
        cr_assert(run.exit_code == 3 && budget, "%s", run.err);
        cr_expect_lt(strtod(budget + strlen("the budget is "), NULL), 300000 / 1024.0);
    }
}
