<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

/** A job's batch and the rest of its chain, which Laravel keeps inside the serialised job, and may encrypt. */
final class ChainStamp
{
    /**
     * @param bool $isBatchNamed Whether Laravel's payload names a job's batch, as it does from 12.51.
     * @return array<string, int|string>
     */
    public static function of(object $job, bool $isBatchNamed): array
    {
        [$id, $links] = [$job->batchId ?? null, $job->chained ?? null];
        if ($id === null && $isBatchNamed && ($links === [] || $links === null)) {
            return [];
        }
        // A job that cleans up after a batch may have such a property too.
        $ids = \is_string($id) && \strlen($id) === 36 && \method_exists($job, 'withBatchId') ? [$id] : [];
        [$links, $found] = [\is_array($links) ? $links : [], []];
        // A link that was added on the way is in no batch, and still carries those that are.
        foreach ($links as $link) {
            if (\is_string($link) && \preg_match('/s:7:"batchId";s:36:"([\da-f-]{36})"/', $link, $found) === 1) {
                $ids[] = $found[1];
            }
        }

        $batch = $ids[0] ?? null;

        return [
            ...($links === [] ? [] : ['queenLinks' => \count($links)]),
            ...($batch === null ? [] : ['queenBatch' => $batch]),
            'queenBatchJobs' => \count(\array_keys($ids, $batch, true)),
        ];
    }
}
