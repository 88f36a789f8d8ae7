<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Contracts\Events\Dispatcher;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Alerts\Events\LongWaitDetected;

/** Listeners hear of every incident, one event for each. */
final readonly class EventRoute implements Route
{
    private const OFFICIAL_EVENT = 'Queen\Laravel\Events\LongWaitDetected';

    public function __construct(
        private Dispatcher $events,
    ) {}

    /** Lets listeners be typed on the official client's event when that client is not installed. */
    public static function standInForOfficialEvent(): void
    {
        if (!class_exists(self::OFFICIAL_EVENT)) {
            class_alias(LongWaitDetected::class, self::OFFICIAL_EVENT);
        }
    }

    public function problem(): ?string
    {
        return null;
    }

    public function send(Alert $alert): void
    {
        $event = $alert->event;
        $this->events->dispatch($event);

        if ($event instanceof LongWaitDetected) {
            self::standInForOfficialEvent();
            /** @var class-string<LongWaitDetected> $official */
            $official = self::OFFICIAL_EVENT;

            // By name, because an alias's object gives our class as its own.
            $this->events->dispatch($official, [new $official(
                $event->connection,
                $event->queue,
                $event->consumerGroup,
                $event->seconds,
                $event->threshold,
            )]);
        }
    }
}
