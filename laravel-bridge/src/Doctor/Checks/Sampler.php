<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Doctor\WorkerGroups;
use QueenMonitor\Native\Answers\WorkerLine;

/** Each worker tries the read when it starts, since its container or service may forbid what this process may do. */
final readonly class Sampler implements Check
{
    public function examine(Evidence $evidence): iterable
    {
        $faultOf = static fn(WorkerLine $worker): ?string => $worker->samplerFault === null
            ? null
            : "turned the sampler off, because {$worker->samplerFault}. Jobs are still counted.";

        foreach (WorkerGroups::describe($evidence->workers(), $faultOf) as $facts) {
            yield new Finding(
                'sampler_refused',
                Level::Warning,
                'Running jobs have no stacks and no profiles',
                $facts,
                'Allow process_vm_readv in the seccomp profile or SystemCallFilter of the workers, and restart them. To do without, set QUEEN_MONITOR_SAMPLER=false.',
            );
        }
    }
}
