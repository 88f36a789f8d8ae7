<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Closure;
use Illuminate\Contracts\Auth\Authenticatable;
use Illuminate\Contracts\Container\Container;
use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Request;
use Illuminate\Support\Arr;
use Illuminate\Support\Str;
use QueenMonitor\Actions\Entry;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Native\Answers\FormAnswer;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Mask;
use Symfony\Component\HttpFoundation\Response;

/** A posted form: reads its fields, makes its change once, and flashes the result for the next page. */
final readonly class Form
{
    private const FLASH = 'queen-monitor-form';

    /** What a refused field may take up in the session, which can be a cookie. */
    private const KEPT_CHARACTERS = 200;

    public function __construct(
        private Request $request,
        private Container $container,
    ) {}

    /** @throws Unavailable */
    public function text(string $field): string
    {
        $text = is_string($this->request->input($field)) ? (string) $this->request->input($field) : '';

        return mb_check_encoding($text, 'UTF-8')
            ? Str::trim($text)
            : throw new Unavailable('invalid', "The {$field} must be UTF-8 text.");
    }

    /**
     * @template T
     * @param Closure(string): T $parse
     * @return T
     * @throws WrongField
     */
    public function parsed(string $field, Closure $parse): mixed
    {
        try {
            return $parse($this->text($field));
        } catch (Unavailable $refusal) {
            throw new WrongField($field, $refusal);
        }
    }

    /** @return list<string> */
    public function texts(string $field): array
    {
        return array_values(array_filter(Arr::wrap($this->request->input($field)), is_string(...)));
    }

    /** Who asks, for the record. The id is there too, since a name that is an e-mail address is hidden. */
    public function author(): string
    {
        $user = $this->request->user();
        if (!$user instanceof Authenticatable) {
            return 'a guest of the dashboard';
        }

        $name = Settings::typed(data_get($user, 'name'));
        $id = 'user ' . Settings::typed($user->getAuthIdentifier());

        return $name === '' ? $id : "{$name} ({$id})";
    }

    /**
     * Carries out a plan that the page with this form has previewed.
     *
     * @return array{string, string, array{action_id: ?string}} For `submit()`.
     * @throws Unavailable If it changed nothing.
     */
    public function act(Reports $reports, Plan $plan, string $nextAddress): array
    {
        $entry = $plan->carryOut(new Entry($reports, $plan, $this->author()));

        return [$entry->result(), $nextAddress, ['action_id' => $entry->id]];
    }

    /**
     * For an action that goes on in a process of its own.
     *
     * @return array{string, string, array{action_id: ?string}} For `submit()`.
     */
    public function started(Entry $entry, string $listAddress): array
    {
        return [
            $entry->id === null
                ? 'It has started, but cannot be followed while the store is down. This list shrinks as it goes.'
                : 'It has started, and goes on if you leave this page.',
            $entry->id === null
                ? $listAddress
                : $this->container->make(Address::class)->to('actions/action', ['id' => $entry->id]),
            ['action_id' => $entry->id],
        ];
    }

    /**
     * @param Closure(): array{0: string, 1: string, 2?: array<string, mixed>} $change Gives what it did, the address to
     *     go on to, and more for a script.
     * @param string $formAddress Where a refusal is shown.
     * @param list<string> $fields Those that are filled in again after a refusal.
     */
    public function submit(Closure $change, string $formAddress, array $fields = []): Response
    {
        try {
            $done = $this->once($change, $formAddress);

            return $this->answer(200, $done[0], $done[1], json: $done[2] ?? []);
        } catch (Unavailable $refusal) {
            $typed = array_map(
                static fn(string $text): string => mb_substr(mb_scrub($text, 'UTF-8'), 0, self::KEPT_CHARACTERS),
                array_filter($this->request->only($fields), is_string(...)),
            );

            $status = $refusal->kind === 'invalid' ? 422 : 503;

            $field = $refusal instanceof WrongField ? $refusal->field : null;

            return $this->answer($status, $refusal->getMessage(), $formAddress, ['typed' => $typed, 'field' => $field]);
        }
    }

    /** @return array{level: string, text: string, typed?: array<string, string>, field?: ?string}|null */
    public function lastResult(): ?array
    {
        /** @var array{level: string, text: string, typed?: array<string, string>, field?: ?string}|null */
        return $this->request->session()->get(self::FLASH);
    }

    /**
     * A page gives each form a token. A script that sends none acts each time.
     *
     * @param Closure(): array{0: string, 1: string, 2?: array<string, mixed>} $change
     * @return array{0: string, 1: string, 2?: array<string, mixed>}
     * @throws Unavailable
     */
    private function once(Closure $change, string $formAddress): array
    {
        if ($this->text('_once') === '') {
            return $change();
        }
        $forms = $this->container->make(SentForms::class);
        $key = hash('sha256', serialize([$this->request->path(), $this->request->input()]));
        $earlier = $forms->earlierAnswer($key);
        if ($earlier !== null) {
            $action = ['id' => $earlier->actionId];

            return [
                'This form was sent before, so nothing was done now.'
                    . ($earlier->message === '' ? '' : " The first time it was told: {$earlier->message}"),
                $earlier->actionId === null || !$this->request->has('selection')
                    ? $formAddress
                    : $this->container->make(Address::class)->to('actions/action', $action),
                ['action_id' => $earlier->actionId],
            ];
        }
        try {
            $done = $change();
        } catch (Unavailable $refusal) {
            $forms->keepAnswer($key, null);

            throw $refusal;
        }
        $forms->keepAnswer($key, new FormAnswer($done[0], Settings::typed($done[2]['action_id'] ?? null) ?: null));

        return $done;
    }

    /**
     * @param array<string, mixed> $refused For the form to show again.
     * @param array<string, mixed> $json Its `warnings` are shown too.
     */
    private function answer(int $status, string $text, string $address, array $refused = [], array $json = []): Response
    {
        if ($this->request->wantsJson()) {
            return PageContext::json($status, ['message' => $text, ...$json]);
        }
        $warnings = implode(' ', array_filter((array) ($json['warnings'] ?? []), is_string(...)));
        $this->request->session()->flash(self::FLASH, [
            'level' => match (true) {
                $status !== 200 => 'error',
                $warnings !== '' => 'warning',
                default => 'ok',
            },
            'text' => Mask::text(trim("{$text} {$warnings}")),
            ...$refused,
        ]);

        return new RedirectResponse($address, 303);
    }
}
