<?php

declare(strict_types=1);

namespace QueenMonitor\Tags;

use QueenMonitor\Native\FaultLog;
use Throwable;

/** Puts a job's tags in its payload, so that no worker has to unserialise the job to learn them. */
final class PayloadHook
{
    public function __construct(
        private readonly Tagger $tagger,
        private readonly FaultLog $faults,
    ) {}

    /**
     * @param array<string, mixed> $payload
     * @return array{tags?: list<mixed>}
     */
    public function __invoke(mixed $connection, mixed $queue, array $payload): array
    {
        // A string job has no object, and its `data` is whatever the caller passed.
        $data = $payload['data'] ?? null;
        if (
            !\is_array($data)
            || !\is_object($job = $data['command'] ?? null)
            || $job !== ($data['commandName'] ?? null)
        ) {
            return [];
        }

        try {
            $tags = $this->tagger->tags($job);
            if ($tags === []) {
                return [];
            }

            $theirs = $payload['tags'] ?? null;

            return $theirs === null ? ['tags' => $tags] : $this->addTo($theirs, $tags);
        } catch (Throwable $fault) {
            $this->faults->report($fault);

            return [];
        }
    }

    /**
     * Anything other than a list means something else to the package that put it there, and is left alone.
     *
     * @param list<string> $tags
     * @return array{tags?: list<mixed>}
     */
    private function addTo(mixed $theirs, array $tags): array
    {
        if (!\is_array($theirs) || array_filter(array_keys($theirs), is_string(...)) !== []) {
            return [];
        }

        return ['tags' => \queen_monitor_clean_tags($tags, $theirs)];
    }
}
