<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Support\Facades\Mail;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Mask;
use RuntimeException;

final readonly class MailRoute implements Route
{
    private const ADDRESS = '/^[^\s@<>,;"()]+@[^\s@<>,;"()]+$/uD';

    /** @param string $setting Where the addresses were given. */
    public function __construct(
        private mixed $to,
        private string $setting,
    ) {}

    public function problem(): ?string
    {
        $wrong = array_diff($this->entries(), $this->addresses());

        return (
            $wrong === []
                ? null
                : sprintf(
                    '%s takes addresses separated by commas; "%s" is not one.',
                    $this->setting,
                    implode('", "', array_map(Mask::setting(...), $wrong)),
                )
        );
    }

    public function send(Alert $alert): void
    {
        // One mistyped address must not keep the alert from the others.
        $addresses = $this->addresses();
        if ($addresses === []) {
            throw new RuntimeException((string) $this->problem());
        }

        Mail::to($addresses)->send(new AlertMail($alert));
    }

    /** @return list<string> With `Ops <ops@example.com>` reduced to its address. */
    private function entries(): array
    {
        return array_map(
            static fn(string $entry): string => (string) preg_replace('/^[^<>@]*<([^<>]+)>$/D', '$1', $entry),
            Settings::split($this->to),
        );
    }

    /** @return list<string> */
    private function addresses(): array
    {
        return array_values(array_filter(
            $this->entries(),
            static fn(string $entry): bool => preg_match(self::ADDRESS, $entry) === 1,
        ));
    }
}
