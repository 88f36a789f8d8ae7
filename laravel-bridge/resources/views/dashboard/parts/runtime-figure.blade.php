{{-- A runtime, which leads to the attempts that took about as long or longer. --}}
@include('queen-monitor::dashboard.parts.figure', ['text' => \QueenMonitor\Wording\Figures::duration($ms), 'by' => [...$filters, 'slower_than' => floor(($ms ?? 0) * 0.99).'ms']])
