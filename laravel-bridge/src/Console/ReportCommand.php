<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use Illuminate\Console\Command;
use Illuminate\Support\Str;
use QueenMonitor\Alerts\RuleBook;
use QueenMonitor\Native\Answers\Sight;
use QueenMonitor\Native\Period;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Past\Moment;
use QueenMonitor\Sources\Past\Moments;
use QueenMonitor\Sources\Sight\Coverage;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\SightNotices;
use Symfony\Component\Console\Helper\Table;
use Symfony\Component\Console\Helper\TableStyle;
use Symfony\Component\Console\Input\ArgvInput;
use Symfony\Component\Console\Output\ConsoleOutputInterface;
use Symfony\Component\Console\Output\OutputInterface;

/** A command that prints one report, as a table or with `--json`. An unreadable store is an error, never a report of zeros. */
abstract class ReportCommand extends Command
{
    protected const PERIOD = '
        {--window=1h : How far back to look: 1h, 6h, 24h, 7d or 30d}
        {--since= : In its place, the start of any range, such as 2h or "yesterday 14:00"}
        {--until= : Its end}';
    protected const AT = '
        {--at= : How it stood at a past time, such as 03:10, "yesterday 14:00" or "20m ago"}';

    /** What the workers' reports lack. A command that shows those reports sets it, and it is printed as warnings. */
    protected ?Sight $sight = null;

    /** @var list<string> A fault can reach a report by two ways, and is printed once. */
    private array $warned = [];

    /**
     * @return array<string, mixed>
     * @throws Unavailable
     */
    abstract protected function report(Reports $reports): array;

    /** @param array<string, mixed> $report */
    abstract protected function show(array $report): void;

    public function handle(Reports $reports, Settings $settings): int
    {
        $this->warned = [];
        try {
            $this->refuseRepeatedOptions();
            $report = $this->report($reports);
        } catch (Unavailable $unavailable) {
            $this->refuse($unavailable);

            return self::FAILURE;
        }

        $warnings = [
            ...$settings->problems(),
            ...$reports->warnings(),
            ...$this->omissions(),
            ...SightNotices::of($this->sight),
        ];
        if ($this->option('json') === true) {
            $this->json($warnings === [] ? $report : [...$report, 'warnings' => $warnings]);

            return $this->exitCode($report);
        }
        $this->show($report);
        $this->warnOf(...$warnings);

        return $this->exitCode($report);
    }

    /** @param array<string, mixed> $report */
    protected function exitCode(array $report): int
    {
        return self::SUCCESS;
    }

    /** @param ?string $window Null for a report of the present, to which lost figures do not matter. */
    protected function learnSight(Reports $reports, ?string $window): void
    {
        $sight = $this->laravel->make(Coverage::class)->of($reports, $window ?? '1h');
        $this->sight = $window === null ? SightNotices::ofThePresent($sight) : $sight;
    }

    /** @return list<string> What this command's report always lacks here. */
    protected function omissions(): array
    {
        return [];
    }

    /** An option, by its name with underscores. Null if it is empty, or this command has none such. */
    protected function typed(string $name): ?string
    {
        $option = strtr($name, '_', '-');
        $text = $this->hasOption($option) ? implode('', (array) $this->option($option)) : '';

        return $text === '' ? null : $text;
    }

    /**
     * An empty option is often an unset shell variable, and ignoring it would match too much.
     *
     * @throws Unavailable
     */
    protected function refuseEmpty(string ...$names): void
    {
        foreach ($names as $name) {
            $option = '--' . strtr($name, '_', '-');
            if (Str::trim($this->typed($name) ?? '') === '' && $this->input->hasParameterOption($option)) {
                throw new Unavailable('invalid', "{$option} is empty. Give it a value, or leave it out.");
            }
        }
    }

    /** @return array<string, mixed> The report as arrays, with the keys of its JSON. */
    protected static function plain(mixed $report): array
    {
        /** @var array<string, mixed> */
        return json_decode(json_encode($report, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR), true);
    }

    /** A line for each text that is not empty. Users' text in it stays text. */
    protected function say(?string ...$texts): void
    {
        foreach (array_filter($texts) as $text) {
            $this->line(Terminal::text($text));
        }
    }

    /** An indented line for each text that is not empty. */
    protected function sayIndented(?string ...$texts): void
    {
        foreach (array_filter($texts) as $text) {
            $this->line('    ' . Terminal::text($text));
        }
    }

    protected function warnOf(?string ...$sentences): void
    {
        foreach (array_diff(array_filter($sentences), $this->warned) as $sentence) {
            $this->warned[] = $sentence;
            $this->warn(Terminal::text($sentence));
        }
    }

    /**
     * A table whose columns of figures are set to the right.
     *
     * @param list<string> $headers
     * @param list<array<string|int|float|null>> $rows
     */
    protected function rows(array $headers, array $rows): void
    {
        $cell = static fn(string|int|float|null $cell): string => Terminal::text((string) ($cell ?? Figures::UNKNOWN));
        $rows = array_map(static fn(array $row): array => array_map($cell, array_values($row)), $rows);
        $table = (new Table($this->output))
            ->setHeaders($headers)
            ->setRows($rows);
        foreach (array_keys($headers) as $column) {
            if (
                preg_grep('/^([\d,.]+( ?[a-zA-Z%]{1,3})?|–)$/u', array_column($rows, $column), PREG_GREP_INVERT) === []
            ) {
                $table->setColumnStyle($column, (new TableStyle())->setPadType(STR_PAD_LEFT));
            }
        }
        $table->render();
    }

    /** @param list<array<string, string|int|float|null>> $rows Each cell under its header. No rows print no table. */
    protected function tabulate(array $rows): void
    {
        if ($rows !== []) {
            $this->rows(array_keys($rows[0]), $rows);
        }
    }

    /** @throws Unavailable */
    protected function period(Reports $reports): Period
    {
        $this->refuseEmpty('since', 'until');
        $typed = Settings::typed($this->option('window'));
        $range = Period::typed($reports, $this->typed('since'), $this->typed('until'));

        return $range !== null && $this->input->hasParameterOption('--window')
            ? throw new Unavailable('invalid', 'Give --window, or --since and --until, but not both.')
            : $range ?? Period::last(Times::window('--window', $typed === '' ? '1h' : $typed));
    }

    /**
     * Null without `--at`.
     *
     * @throws Unavailable
     */
    protected function moment(Reports $reports, ?string $queue = null): ?Moment
    {
        $this->refuseEmpty('at');
        [$at, $alerts] = [$this->typed('at'), $this->laravel->make(RuleBook::class)];

        return $at === null
            ? null
            : $this->laravel->make(Moments::class)->at($reports, $at, $alerts->forJudge(), $queue);
    }

    protected function errors(): OutputInterface
    {
        $output = $this->output->getOutput();

        return $output instanceof ConsoleOutputInterface ? $output->getErrorOutput() : $output;
    }

    /**
     * Of an option that is given twice Symfony keeps the last, which is not what was meant.
     *
     * @throws Unavailable
     */
    private function refuseRepeatedOptions(): void
    {
        $typed = $this->input instanceof ArgvInput ? (string) $this->input : '';
        foreach ($this->getDefinition()->getOptions() as $name => $option) {
            if (
                $option->acceptValue()
                && !$option->isArray()
                && Str::matchAll("/ --{$name}[= ]/", " {$typed}")->count() > 1
            ) {
                throw new Unavailable('invalid', "--{$name} takes one value. Run the command once for each.");
            }
        }
    }

    private function refuse(Unavailable $unavailable): void
    {
        if ($this->option('json') === true) {
            $this->json(['error' => $unavailable->getMessage(), 'kind' => $unavailable->kind]);

            return;
        }
        $this->errors()->writeln('<fg=red>' . Terminal::text($unavailable->getMessage()) . '</>');
    }

    /** @param array<string, mixed> $value */
    private function json(array $value): void
    {
        Terminal::json($this->output, $value, JSON_UNESCAPED_SLASHES | JSON_PRESERVE_ZERO_FRACTION);
    }
}
