<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\OutputStyle;
use QueenMonitor\Alerts\RuleBook;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Console\TypedClass;
use QueenMonitor\Native\Answers\GrownSpot;
use QueenMonitor\Native\Answers\ProfileExport;
use QueenMonitor\Native\Answers\ProfileReport;
use QueenMonitor\Native\Answers\ReleaseComparison;
use QueenMonitor\Native\Answers\Spot;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\ExportProfileRequest;
use QueenMonitor\Native\Requests\ProfileRequest;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\PeriodWords;
use QueenMonitor\Wording\ProfileWords;
use Symfony\Component\Console\Output\OutputInterface;
use Symfony\Component\Console\Output\StreamOutput;

final class ProfileCommand extends ReportCommand
{
    protected $signature =
        'queen:profile
        {class : A job class, with or without its namespace}' . self::PERIOD . '
        {--format= : Export the stacks: folded, for speedscope, or pprof, for go tool pprof}
        {--json : Print JSON}';

    protected $description = "Show where a job class's time goes, or export its profile";

    protected function report(Reports $reports): array
    {
        [$period, $format] = [$this->period($reports)->arguments(), $this->format()];
        $jobs = $reports->jobs(...$period);
        $classes = [
            ...array_column($jobs->classes, 'class'),
            ...array_column(array_filter(array_column($reports->workers()->workers, 'job')), 'class'),
        ];
        $class = TypedClass::among(Settings::typed($this->argument('class')), $classes);
        if (!in_array($class, $classes, true)) {
            throw new Unavailable(
                'invalid',
                "No attempt of {$class} is counted "
                . PeriodWords::of($jobs)
                . ". For the classes that are: php artisan queen:jobs --window={$period['window']}",
            );
        }
        if ($format === null) {
            $alerts = $this->laravel->make(RuleBook::class)->forJudge();

            return $reports->json(new ProfileRequest(...$period, class: $class, alerts: $alerts));
        }
        $export = $reports->json(new ExportProfileRequest(...$period, class: $class, format: $format));

        return $export['samples'] === 0 ? throw new Unavailable('invalid', ProfileWords::NO_SAMPLES) : $export;
    }

    protected function show(array $report): void
    {
        if (array_key_exists('base64', $report)) {
            $bytes = (string) base64_decode(ProfileExport::from($report)->base64, true);
            $this->output->getOutput()->write($bytes, false, OutputInterface::OUTPUT_RAW);
            // A warning must not end up in the exported file.
            $this->output = new OutputStyle($this->input, $this->errors());

            return;
        }

        $profile = ProfileReport::from($report);
        $this->line('<options=bold>' . Terminal::text($profile->class) . '</>, ' . PeriodWords::of($profile));
        $this->showTime($profile);
        $this->say(ProfileWords::perAttempt($profile));
        foreach ($profile->repeatedQueries as $query) {
            $this->say(ProfileWords::repeats($query) . " {$query->shape}");
        }
        if ($profile->releases !== null) {
            $this->showReleases($profile->releases);
        }
        $this->warnOf($profile->rangeNote, ...ProfileWords::caps($profile));
    }

    /** @throws Unavailable */
    private function format(): ?string
    {
        $format = strtolower(Settings::typed($this->option('format')));
        $output = $this->output->getOutput();

        return match (true) {
            $format === '' => null,
            $format === 'pprof' && $output instanceof StreamOutput && stream_isatty($output->getStream())
                => throw new Unavailable('invalid', 'A pprof file is not text. Add: > profile.pb.gz'),
            $format === 'pprof', $format === 'folded' => $format,
            default => throw new Unavailable('invalid', "--format is \"{$format}\", but must be folded or pprof."),
        };
    }

    private function showTime(ProfileReport $profile): void
    {
        if ($profile->shares === null) {
            $this->line(ProfileWords::NO_SAMPLES);

            return;
        }
        $percent = static fn(float $share): string => number_format($share * 100, 1) . '%';
        $shares = ProfileWords::shares($profile->shares);
        $this->line(implode(', ', array_map(
            static fn(string $name, float $share): string => "{$name} {$percent($share)}",
            array_keys($shares),
            $shares,
        )));
        $this->rows(['Share', 'In', 'Called from', 'At'], [
            ...array_map(static fn(Spot $spot): array => [
                $percent($spot->share),
                $spot->function,
                $spot->caller,
                $spot->place,
            ], $profile->spots),
            ...($profile->otherSpots > 0 ? [[$percent($profile->otherSpots), 'all others', null, null]] : []),
        ]);
        $this->line(ProfileWords::basis($profile));
    }

    private function showReleases(ReleaseComparison $compared): void
    {
        $this->newLine();
        $this->say($compared->condition?->label, ...explode("\n", $compared->condition->message ?? ''));
        if ($compared->slowerPercent !== null && $compared->grown !== []) {
            $this->rows(['What grew', 'Called from', 'Before', 'Now'], array_map(static fn(GrownSpot $spot): array => [
                $spot->function,
                $spot->caller,
                Figures::duration($spot->beforeMs),
                Figures::duration($spot->afterMs),
            ], $compared->grown));
        }
    }
}
