<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Notifications\AnonymousNotifiable;
use Illuminate\Notifications\ChannelManager;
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
            $notifiable->notifyNow(new $class($alert, [$this->channel]));
        } catch (Throwable $fault) {
            // A channel's URL often holds its token.
            throw new RuntimeException((string) preg_replace(
                '~(https?://)(?:[^/\s@]*@)?([^/\s?]+)\S*~i',
                '$1$2/...',
                $fault->getMessage(),
            ));
        }
    }
}
