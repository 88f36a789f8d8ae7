<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A queue's oldest job has waited for its threshold or longer. */
final class LongWaitDetected
{
    public const OFFICIAL_NAME = 'Queen\Laravel\Events\LongWaitDetected';

    /** @param string $consumerGroup Empty on drivers other than Queen's. */
    public function __construct(
        public readonly string $connection,
        public readonly string $queue,
        public readonly string $consumerGroup,
        public readonly int $seconds,
        public readonly int $threshold,
    ) {}

    /** Lets listeners be typed on the official client's event when that client is not installed. */
    public static function standInForOfficialEvent(): void
    {
        if (!class_exists(self::OFFICIAL_NAME)) {
            class_alias(self::class, self::OFFICIAL_NAME);
        }
    }
}
