<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use Closure;
use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\WorkerLine;

/** Lets a hundred workers with one fault be one finding. */
final class WorkerGroups
{
    private const MAX_NAMED = 3;

    /**
     * @param list<WorkerLine> $workers
     * @param Closure(WorkerLine): ?string $faultOf Ends a sentence whose subject is the workers; null if there is no fault.
     * @return list<string> A sentence for each different fault.
     */
    public static function describe(array $workers, Closure $faultOf): array
    {
        $groups = [];
        foreach ($workers as $worker) {
            $fault = $faultOf($worker);
            if ($fault !== null) {
                $groups[$fault][] = "pid {$worker->pid} on {$worker->host}";
            }
        }

        $sentences = [];
        foreach ($groups as $fault => $names) {
            $named =
                implode(', ', array_slice($names, 0, self::MAX_NAMED))
                . (count($names) > self::MAX_NAMED ? ', ...' : '');
            $sentences[] = count($names) . ' ' . Str::plural('worker', count($names)) . " ({$named}) {$fault}";
        }

        return $sentences;
    }
}
