//! Whether the game is playing, paused or winding, and how commands change that.

/// Where the input of the next frame comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputSource {
    /// The controls.
    Player,
    /// The log ahead of the present frame, as during a replay.
    Log,
    /// The log ahead, which is the player's own: the game was rewound and then edited.
    EarlierPlay,
}

/// A way along the timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// Toward the first frame.
    Backward,
    /// Away from it.
    Forward,
}

/// How the present moves along the timeline.
#[derive(Clone, Debug, PartialEq)]
pub enum Transport {
    /// One frame runs in each tick.
    Playing(InputSource),
    /// No frame runs.
    Paused(InputSource),
    /// A key is held to rewind or to fast-forward.
    Winding {
        /// Which of the two.
        direction: Direction,
        /// For how many ticks it has been held.
        ticks: u64,
        /// What the transport goes back to when it is let go.
        then: Box<Transport>,
    },
}

/// A change to the [`Transport`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TransportCommand {
    /// Lets frames run.
    Play,
    /// Stops frames from running.
    Pause,
    /// Starts to rewind or fast-forward.
    Wind(Direction),
    /// Counts a tick of winding.
    WindOn,
    /// Ends the winding, and plays or pauses as before it.
    StopWinding,
    /// Chooses where inputs come from.
    TakeInputFrom(InputSource),
    /// Plays with the player's input, as a new run does.
    Reset,
}

impl Transport {
    /// Whether it is paused, or will be when the winding ends.
    pub fn is_paused(&self) -> bool {
        matches!(self.at_rest(), Self::Paused(_))
    }

    /// Where inputs come from while it plays.
    pub fn source(&self) -> InputSource {
        match self {
            Self::Playing(source) | Self::Paused(source) => *source,
            Self::Winding { then, .. } => then.source(),
        }
    }

    fn at_rest(&self) -> &Self {
        if let Self::Winding { then, .. } = self { then } else { self }
    }

    pub(super) fn after(&self, command: TransportCommand) -> Self {
        use TransportCommand::*;
        match (self, command) {
            (_, Reset) => Self::Playing(InputSource::Player),
            (_, Wind(direction)) => {
                Self::Winding { direction, ticks: 0, then: self.at_rest().clone().into() }
            }
            (_, StopWinding) => self.at_rest().clone(),
            (Self::Winding { direction, ticks, then }, _) => Self::Winding {
                direction: *direction,
                ticks: ticks + u64::from(command == WindOn),
                then: then.after(command).into(),
            },
            (_, WindOn) => self.clone(),
            (_, Play) => Self::Playing(self.source()),
            (_, Pause) => Self::Paused(self.source()),
            (Self::Playing(_), TakeInputFrom(source)) => Self::Playing(source),
            (Self::Paused(_), TakeInputFrom(source)) => Self::Paused(source),
        }
    }
}
