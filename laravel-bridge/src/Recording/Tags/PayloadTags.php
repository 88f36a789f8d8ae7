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
final class PayloadTags
{
    private const HORIZON_QUEUE = 'Laravel\Horizon\RedisQueue';

    public function __construct(
        private readonly Container $app,
        private readonly Tagger $tagger,
        private readonly FaultLog $faults,
        private readonly ApplicationKeys $keys,
    ) {}

    /** Whether the tags of this class are those of the models that it holds, and go into its payload as they are. */
    public function areOfModelsAlone(object $job, string $connection): bool
    {
        return (
            $this->tagger->isPlain($job)
            && !$job instanceof ShouldBeEncrypted
            && !$this->usesHorizonDriver($connection)
        );
    }

    /**
     * @param mixed $theirs What another package has put under `tags`.
     * @return array{tags?: list<mixed>}
     */
    public function of(object $job, string $connection, mixed $theirs): array
    {
        try {
            $isHorizons = $this->usesHorizonDriver($connection);
            $tags = $isHorizons ? $this->tagger->tagsThatHorizonMisses($job) : $this->tagger->tags($job);
            if ($tags === []) {
                return [];
            }
            // As Laravel decides it. It sets the property on the job that carries a listener, mailable or notification.
            $isEncrypted = $job instanceof ShouldBeEncrypted || \boolval($job->shouldBeEncrypted ?? false);
            if ($isEncrypted || !\queen_monitor_tags_are_plain($tags)) {
                $tags = \queen_monitor_hide_tags($tags, $isEncrypted, $this->keys->all());
            }

            return $theirs === null ? ['tags' => $tags] : $this->addTo($theirs, $tags);
        } catch (Throwable $fault) {
            $this->faults->report($fault);

            return [];
        }
    }

    /** Horizon's driver appends its own tags to the payload's, so only what it misses is added. Workers read both. */
    private function usesHorizonDriver(string $connection): bool
    {
        return (
            \class_exists(self::HORIZON_QUEUE, false)
            && $connection !== ''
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
