<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Notifications\AnonymousNotifiable;
use Illuminate\Notifications\ChannelManager;
use Illuminate\Notifications\Events\NotificationFailed;
use Illuminate\Support\Facades\Event;
use QueenMonitor\Alerts\Alert;
use RuntimeException;
use Throwable;

/** Sends by one of Laravel's notification channels. */
final readonly class ChannelRoute implements Route
{
    /**
     * @param mixed $to Whatever the channel takes as an address. It may be a secret.
     * @param string $setting Where all this was given.
     */
    public function __construct(
        private string $channel,
        private mixed $to,
        private string $notification,
        private string $setting,
    ) {}

    public function problem(): ?string
    {
        return match (true) {
            !is_a($this->notification, AlertNotification::class, true)
                => "{$this->setting}: `notification` must be a class that extends " . AlertNotification::class . '.',
            $this->channel === 'database'
                => "{$this->setting}: the database channel needs a model to notify. Listen to the events instead.",
            rescue(fn(): mixed => app(ChannelManager::class)->driver($this->channel), null, false) === null
                => "{$this->setting}: there is no notification channel \"{$this->channel}\", or it cannot be made.",
            default => null,
        };
    }

    public function send(Alert $alert): void
    {
        $problem = $this->problem();
        if ($problem !== null) {
            throw new RouteDown($problem);
        }
        /** @var class-string<AlertNotification> $class */
        $class = $this->notification;
        $notifiable = (new AnonymousNotifiable())->route($this->channel, $this->to);
        // A channel given by its class asks for the address under its short name: TelegramChannel, under `telegram`.
        $short = str(class_basename($this->channel))->beforeLast('Channel');
        foreach (array_diff([$short->lower()->toString(), $short->camel()->toString(), $short->toString()], [
            'database',
        ]) as $name) {
            $notifiable->route($name, $this->to);
        }
        try {
            $fault = $this->notify($notifiable, new $class($alert, [$this->channel]));
        } catch (Throwable $thrown) {
            $fault = $thrown->getMessage() ?: $thrown::class;
        }
        if ($fault !== null) {
            // A channel's URL often holds its token.
            throw new RuntimeException((string) preg_replace(
                '~(https?://)(?:[^/\s@]*@)?([^/\s?]+)\S*~i',
                '$1$2/...',
                $fault,
            ));
        }
    }

    /** Gives why nothing was sent. Many channels throw nothing, whatever happens. */
    private function notify(AnonymousNotifiable $notifiable, AlertNotification $notification): ?string
    {
        $failure = null;
        Event::listen(NotificationFailed::class, static function (NotificationFailed $event) use (
            $notifiable,
            &$failure,
        ): void {
            $failure = $event->notifiable === $notifiable ? (array) $event->data : $failure;
        });
        $notifiable->notifyNow($notification);

        $channel = "{$this->setting}: the channel \"{$this->channel}\"";
        if ($failure !== null) {
            $thrown = $failure['exception'] ?? null;
            $cause = $thrown instanceof Throwable ? $thrown->getMessage() : $failure['message'] ?? null;

            return "{$channel} reported a failure" . (is_string($cause) ? " ({$cause})." : '.');
        }
        if ($notification->wasRead()) {
            return null;
        }
        $missing = ChannelSource::missingMethods(
            (object) app(ChannelManager::class)->driver($this->channel),
            $notification,
        );

        return match (true) {
            $missing !== []
                => "{$channel} sends only a notification that declares {$missing[0]}(). Add that method to a class that extends "
                . AlertNotification::class
                . ", and name the class in the route's `notification`.",
            ChannelSource::mayIgnoreTheAlert($notification) => null,
            default => "{$channel} never read the alert. Check its settings, the route's `to` and `notification`, and any listener for NotificationSending.",
        };
    }
}
