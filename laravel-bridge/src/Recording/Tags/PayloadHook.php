<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Tags;

use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Queue\Factory;
use Illuminate\Contracts\Queue\ShouldBeEncrypted;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Settings\ApplicationKeys;
use Throwable;

/** Puts a job's tags in its payload, so that no worker has to unserialise the job to learn them. */
final class PayloadHook
{
    private const HORIZON_QUEUE = 'Laravel\Horizon\RedisQueue';

    public function __construct(
        private readonly Container $app,
        private readonly Tagger $tagger,
        private readonly FaultLog $faults,
        private readonly ApplicationKeys $keys,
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
            $isHorizons = \class_exists(self::HORIZON_QUEUE, false) && $this->usesHorizonDriver($connection);
            $tags = $isHorizons ? $this->tagger->tagsThatHorizonMisses($job) : $this->tagger->tags($job);
            if ($tags === []) {
                return [];
            }
            // As Laravel decides it. It sets the property on the job that carries a listener, mailable or notification.
            $isEncrypted = $job instanceof ShouldBeEncrypted || \boolval($job->shouldBeEncrypted ?? false);
            if ($isEncrypted || !\queen_monitor_tags_are_plain($tags)) {
                $tags = \queen_monitor_hide_tags($tags, $isEncrypted, $this->keys->all());
            }

            $theirs = $payload['tags'] ?? null;

            return $theirs === null ? ['tags' => $tags] : $this->addTo($theirs, $tags);
        } catch (Throwable $fault) {
            $this->faults->report($fault);

            return [];
        }
    }

    /** Horizon's driver appends its own tags to the payload's, so only what it misses is added. Workers read both. */
    private function usesHorizonDriver(mixed $connection): bool
    {
        return (
            \is_string($connection)
            && is_a($this->app->make(Factory::class)->connection($connection), self::HORIZON_QUEUE)
        );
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
